// SPDX-License-Identifier: GPL-2.0
/* Measures what a call costs a recording, by tracing an empty function into its ring. */
#include <linux/math64.h>
#include <linux/sort.h>

#include "recording/calibrate.h"
#include "recording/watch.h"
#include "sled/catalog.h"

#define ROUNDS	8
#define CALLS	64

#define PSEC_PER_SECOND (1000ULL * NSEC_PER_SEC)

enum shape {
	SHAPE_RETURNS,
	SHAPE_JUMPS,
	SHAPE_HOOKED,
};

struct trial {
	enum shape shape;
	unsigned int lane;
	bool filtered;
};

struct timing {
	u64 call, inner;	/* in ticks, for all the calls of a round */
};

static struct function specimen = { .id = ID_SPECIMEN, .names = "xtrace_specimen" };

/* No other function has the lane yet, so the ring gets no other call. */
static void set_watched(const struct recording *recording, bool watched)
{
	struct writer writer;

	lockdep_assert_preemption_disabled();
	if (!writer_begin(&writer))
		return;
	writer.state->watched &= ~BIT(recording->lane);
	writer.state->watched |= watched << recording->lane;
	watch_update_modes(writer.state);
	writer_end(&writer);
}

/* The mean in the first chunk, for as many calls as a round has. */
static u64 time_inside_calls(const struct ring *ring)
{
	unsigned int i, slots, calls = 0;
	const struct xtrace_record *records = ring_peek(ring, 0, &slots);
	u64 total = 0, entered = 0;

	for (i = 0; ring->opened && i < slots; i += record_slots(&records[i])) {
		unsigned int kind = record_kind(&records[i]);

		if (kind == XTRACE_KIND_ENTRY) {
			entered = records[i].time;
		} else if (kind < XTRACE_KIND_SIZED && kind != XTRACE_KIND_TAIL_HOOKED) {
			total += records[i].time - entered;
			calls++;
		}
	}
	return calls ? div_u64(total * CALLS, calls) : 0;
}

#define time_calls(recording, function) ({		\
	u64 __start = recording_now(recording);		\
							\
	for (unsigned int __i = 0; __i < CALLS; __i++)	\
		function();				\
	recording_now(recording) - __start;		\
})

static u64 time_shape(const struct recording *recording, enum shape shape)
{
	switch (shape) {
	case SHAPE_JUMPS:
		return time_calls(recording, xtrace_tail_specimen);
	case SHAPE_HOOKED:
		return time_calls(recording, xtrace_hooked_specimen);
	default:
		return time_calls(recording, xtrace_specimen);
	}
}

/* With interrupts on, as most calls have them: the slow path then has more to restore. */
static struct timing time_round(struct recording *recording, const struct trial *trial)
{
	struct timing timing;
	struct ring *ring;
	u64 bare, traced;

	preempt_disable();
	ring = &buffer_of(recording, smp_processor_id())->ring;
	set_watched(recording, !trial->filtered);
	/* The first call opens a chunk. */
	xtrace_specimen();
	bare = time_calls(recording, xtrace_untraced_specimen);
	traced = time_shape(recording, trial->shape);
	set_watched(recording, false);
	timing.call = traced - min(bare, traced);
	timing.inner = min(time_inside_calls(ring), timing.call);
	ring_reset(ring);
	preempt_enable();
	return timing;
}

static int compare_timings(const void *left, const void *right)
{
	const struct timing *a = left, *b = right;

	return (a->call > b->call) - (a->call < b->call);
}

static u32 picoseconds_a_call(const struct recording *recording, u64 ticks)
{
	return min_t(u64, U32_MAX, mul_u64_u64_div_u64(min_t(u64, ticks, U32_MAX),
						       PSEC_PER_SECOND / CALLS,
						       recording->info.clock_hz));
}

/* The median, since either loop of a round may have been disturbed. */
static struct timing time_trial(struct recording *recording, struct trial trial)
{
	struct timing timings[ROUNDS];
	unsigned int i;

	specimen.hooked = trial.shape == SHAPE_HOOKED;
	WRITE_ONCE(xtrace_lanes[ID_SPECIMEN], trial.lane);
	for (i = 0; i < ROUNDS; i++)
		timings[i] = time_round(recording, &trial);
	WRITE_ONCE(xtrace_lanes[ID_SPECIMEN], LANE_NONE);
	sort(timings, ROUNDS, sizeof(*timings), compare_timings, NULL);
	return timings[ROUNDS / 2];
}

static struct cost cost_of(const struct recording *recording, struct timing timing)
{
	return (struct cost){
		DIV_ROUND_CLOSEST(picoseconds_a_call(recording, timing.inner), 1000),
		DIV_ROUND_CLOSEST(picoseconds_a_call(recording, timing.call - timing.inner), 1000),
	};
}

/* What a call through the general lane costs beyond @base. */
static struct cost cost_beyond(struct recording *recording, enum shape shape, struct cost base)
{
	struct timing timing = time_trial(recording, (struct trial){ shape, LANE_GENERAL });

	return cost_subtract(cost_of(recording, timing), base);
}

static void measure_ways(struct recording *recording, struct costs *costs)
{
	struct trial trial = { SHAPE_RETURNS, recording->lane };
	struct timing usual = time_trial(recording, trial);

	recording->info.call_cost_ps = picoseconds_a_call(recording, usual.call);
	recording->info.inner_cost_ps = picoseconds_a_call(recording, usual.inner);
	costs->usual = cost_of(recording, usual);
	costs->slow = cost_beyond(recording, SHAPE_RETURNS, costs->usual);
	costs->hooked = cost_beyond(recording, SHAPE_HOOKED, costs->usual);

	trial.filtered = true;
	costs->filtered_ps = picoseconds_a_call(recording, time_trial(recording, trial).call);

	specimen.recorded = 0;
	costs->idle = cost_beyond(recording, SHAPE_RETURNS, (struct cost){});
	specimen.recorded = BIT(recording->lane);
}

/* Without XTRACE_RECORD_ARGS, only a sled can ask for an argument, and for the first alone. */
static void measure_values(struct recording *recording, struct costs *costs)
{
	struct xtrace_capture *capture = &specimen.choices[recording->lane].capture;
	struct cost base = cost_add(costs->usual, costs->slow);
	unsigned int words;

	if (!(recording->info.flags & XTRACE_RECORD_ARGS)) {
		specimen.logs_argument = true;
		costs->words[1] = cost_beyond(recording, SHAPE_RETURNS, base);
		specimen.logs_argument = false;
		return;
	}
	costs->result = cost_beyond(recording, SHAPE_RETURNS, base);
	base = cost_add(base, costs->result);
	for (words = 1; words <= XTRACE_REGISTER_WORDS; words++) {
		capture->words = words;
		costs->words[words] = cost_beyond(recording, SHAPE_RETURNS, base);
	}
	capture->words = 0;
}

static void measure_mono(struct recording *recording, struct costs *costs)
{
	recording->clock.replaced = true;
	costs->mono = cost_beyond(recording, SHAPE_RETURNS, cost_add(costs->usual, costs->slow));
	recording->clock.replaced = false;
}

/* With @recording's other costs in place. */
static s32 time_pricing(struct recording *recording)
{
	u64 least = U64_MAX, bare = U64_MAX, start;
	struct cost sum = {};
	unsigned int round, i;

	for (round = 0; round < ROUNDS; round++) {
		start = recording_now(recording);
		for (i = 0; i < CALLS; i++) {
			sum = cost_add(sum, cost_of_others(&specimen, BIT(recording->lane), 0));
			barrier_data(&sum);
		}
		least = min(least, recording_now(recording) - start);
		bare = min(bare, time_calls(recording, barrier));
	}
	return picoseconds_a_call(recording, least - min(least, bare)) / 1000;
}

/* Under cpus_read_lock(), before any function is routed to @recording. */
void calibrate(struct recording *recording)
{
	u32 flags = recording->info.flags;
	struct costs costs = {};

	lockdep_assert_held(&xtrace_mutex);
	specimen.recorded = BIT(recording->lane);
	WRITE_ONCE(catalog_functions[ID_SPECIMEN], &specimen);

	/* A result is priced apart from the ways that have one. */
	recording->info.flags &= ~XTRACE_RECORD_ARGS;
	measure_ways(recording, &costs);
	if (recording->info.clock != XTRACE_CLOCK_MONO)
		measure_mono(recording, &costs);
	recording->info.flags = flags;
	costs.tail = cost_beyond(recording, SHAPE_JUMPS, costs.usual);
	measure_values(recording, &costs);

	WRITE_ONCE(catalog_functions[ID_SPECIMEN], NULL);
	recording->costs = costs;
	recording->costs.pricing = time_pricing(recording);
}
