// SPDX-License-Identifier: GPL-2.0
/*
 * A patched function also slows the tasks that a recording does not watch. The trampolines count
 * those events, but not whose they are. When they cost too much, each CPU sends its next few
 * to the slow path, which notes their functions.
 */
#include "recording/watch.h"
#include "sled/catalog.h"

/* Returns how many events all CPUs have filtered out since the last time. */
u64 census_end_period(struct recording *recording)
{
	struct buffer *buffer;
	u64 events = 0;

	for_each_buffer(buffer, recording) {
		const u64 *filtered = per_cpu_ptr(&xtrace_filtered[0], buffer->ring.cpu);
		u64 count = READ_ONCE(filtered[recording->lane]) + READ_ONCE(filtered[LANE_GENERAL]);

		buffer->census.events = count - buffer->census.counted;
		buffer->census.counted = count;
		events += buffer->census.events;
	}
	return events;
}

static void begin_here(void *data)
{
	struct recording *recording = data;
	struct buffer *buffer = buffer_of(recording, raw_smp_processor_id());
	struct writer writer;

	if (!buffer || !writer_begin(&writer))
		return;
	buffer->census.size = 0;
	writer.state->census |= BIT(recording->lane);
	watch_update_modes(writer.state);
	writer_end(&writer);
}

/* Stopping the recording ends it, so the two must not cross. */
void census_begin(struct recording *recording)
{
	mutex_lock(&recording->state_lock);
	if (recording_state(recording) == XTRACE_STATE_RUNNING)
		on_each_cpu(begin_here, recording, true);
	mutex_unlock(&recording->state_lock);
}

/* What was seen before functions were dropped says nothing of the rest. */
void census_forget(struct recording *recording)
{
	struct buffer *buffer;

	for_each_buffer(buffer, recording)
		WRITE_ONCE(buffer->census.size, 0);
}

void census_note(struct writer *writer, const struct function *function, bool shared)
{
	struct cpu_state *state = writer->state;
	unsigned int lane, own = READ_ONCE(xtrace_lanes[function->id]);

	for_each_lane(lane, state->census & ~state->watched) {
		struct census *census = &buffer_of(recordings[lane], writer->cpu)->census;
		unsigned int size = READ_ONCE(census->size);

		if (size == CENSUS_SIZE) {
			state->census &= ~BIT(lane);
			watch_update_modes(state);
		} else if (own == lane || own == LANE_GENERAL) {
			census->seen[size].id = function->id;
			census->seen[size].weight = shared ? SHARED_WEIGHT : 1;
			WRITE_ONCE(census->size, size + 1);
		}
	}
}

/* Shares the last period's cost out among the functions seen. Those of others are left out. */
void census_sample(struct recording *recording, struct sample *sample)
{
	struct buffer *buffer;

	for_each_buffer(buffer, recording) {
		const struct census *census = &buffer->census;
		u64 cost = census->events * recording->costs.filtered_ps / 2, weight = 0;
		unsigned int i, size = READ_ONCE(census->size);

		for (i = 0; i < size; i++)
			weight += census->seen[i].weight;
		for (i = 0; weight && i < size; i++) {
			const struct function *function = catalog_function(census->seen[i].id);

			if (function && (function->recorded & BIT(recording->lane)))
				sample_add(sample, function->id,
					   div64_u64(cost * census->seen[i].weight, weight));
		}
	}
}
