// SPDX-License-Identifier: GPL-2.0
/* The budget's side of log/census.h. */
#include "log/watch.h"
#include "recording/census.h"

/* Returns how many events all CPUs have filtered out since the last time. */
u64 xtrace_census_end_period(struct lane *lane)
{
	struct buffer *buffer;
	u64 events = 0;

	for_each_buffer(buffer, lane) {
		const u64 *filtered = per_cpu_ptr(&xtrace_filtered[0], buffer->ring.cpu);
		u64 count = read_count(&filtered[lane->number]) + read_count(&filtered[LANE_GENERAL]);

		/* A trampoline's increment can undo those of an interrupt. */
		buffer->census.events = max_t(s64, count - buffer->census.counted, 0);
		buffer->census.counted = count;
		events += buffer->census.events;
	}
	return events;
}

static void begin_here(void *data)
{
	struct lane *lane = data;
	struct buffer *buffer = buffer_of(lane, raw_smp_processor_id());
	struct writer writer;

	if (!buffer || !writer_begin(&writer))
		return;
	buffer->census.size = 0;
	writer.state->census |= BIT(lane->number);
	xtrace_watch_update_modes(writer.state);
	writer_end(&writer);
}

/* Stopping the recording ends its census, so the state is tested under the lock. */
void xtrace_census_begin(struct recording *recording)
{
	mutex_lock(&recording->state_lock);
	if (lane_state(&recording->lane) == XTRACE_STATE_RUNNING &&
	    !lane_is_paused(&recording->lane))
		on_each_cpu(begin_here, &recording->lane, true);
	mutex_unlock(&recording->state_lock);
}

/* What was seen before functions were dropped says nothing of the rest. */
void xtrace_census_forget(struct lane *lane)
{
	struct buffer *buffer;

	for_each_buffer(buffer, lane)
		WRITE_ONCE(buffer->census.size, 0);
}

/* Shares the last period's cost out among the functions seen. Other lanes' are left out. */
void xtrace_census_sample(struct lane *lane, struct sample *sample)
{
	struct buffer *buffer;

	for_each_buffer(buffer, lane) {
		const struct census *census = &buffer->census;
		u64 cost = census->events * lane->costs.filtered_ps / 2, weight = 0;
		/* Pairs with xtrace_census_note(). */
		unsigned int i, size = smp_load_acquire(&census->size);

		for (i = 0; i < size; i++)
			weight += census->seen[i].weight;
		for (i = 0; weight && i < size; i++) {
			const struct tracee *tracee = tracee_of(census->seen[i].id);

			if (tracee && probe_logs(probe_find(tracee, lane->number)))
				xtrace_sample_add(sample, tracee->id,
						  div64_u64(cost * census->seen[i].weight, weight));
		}
	}
}
