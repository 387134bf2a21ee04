// SPDX-License-Identifier: GPL-2.0
/* Measures what a call costs a recording, by tracing an empty function into its ring. */
#include <linux/cpu.h>
#include <linux/math64.h>
#include <linux/sort.h>

#include "base/locks.h"
#include "log/watch.h"
#include "recording/calibrate.h"

#define ROUNDS	8
#define CALLS	64

#define PSEC_PER_SECOND (1000ULL * NSEC_PER_SEC)

enum shape {
	SHAPE_RETURNS,
	SHAPE_JUMPS,
	SHAPE_LEAVES,
	SHAPE_HOOKED,
};

struct trial {
	enum shape shape;
	unsigned int route;
	u8 joint;
	bool filtered;
};

struct timing {
	u64 call, inner;	/* in ticks, for all the calls of a round */
};

static struct probe dummy_probe;
static struct tracee dummy = {
	.probes = &dummy_probe,
	.names = "xtrace_dummy",
	.id = ID_DUMMY,
};

/* No other function is routed to the lane yet, so the ring gets no other call. */
static void set_watched(const struct lane *lane, bool watched)
{
	struct writer writer;

	lockdep_assert_preemption_disabled();
	if (!writer_begin(&writer))
		return;
	/* A census would send the dummy to the slow path. The budget begins another. */
	writer.state->census = 0;
	writer.state->watched &= ~BIT(lane->number);
	writer.state->watched |= watched << lane->number;
	xtrace_watch_update_modes(writer.state);
	writer_end(&writer);
}

/* The ticks between entry and exit, of CALLS calls like those in the first chunk. */
static u64 time_inside_calls(const struct ring *ring)
{
	unsigned int i, slots, calls = 0;
	const struct xtrace_record *records = xtrace_ring_peek(ring, 0, &slots);
	u64 total = 0, entered = 0;

	for (i = 0; ring->opened && i < slots; i += 1 + payload_slots(&records[i])) {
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

#define time_calls(lane, function) ({		\
	u64 __start = lane_now(lane);		\
							\
	for (unsigned int __i = 0; __i < CALLS; __i++)	\
		function();				\
	lane_now(lane) - __start;		\
})

static u64 time_shape(const struct lane *lane, enum shape shape)
{
	switch (shape) {
	case SHAPE_JUMPS:
		return time_calls(lane, xtrace_dummy_tail);
	case SHAPE_LEAVES:
		return time_calls(lane, xtrace_dummy_leaves);
	case SHAPE_HOOKED:
		return time_calls(lane, xtrace_dummy_hooked);
	default:
		return time_calls(lane, xtrace_dummy_return);
	}
}

/* With interrupts on, as most calls have them: the slow path then has more to restore. */
static struct timing time_round(struct lane *lane, const struct trial *trial)
{
	struct timing timing;
	struct ring *ring;
	u64 bare, traced;

	preempt_disable();
	ring = &buffer_of(lane, smp_processor_id())->ring;
	set_watched(lane, !trial->filtered);
	/* LANE_NONE stands in for a second joint lane, and writes to the ring's second chunk. */
	this_cpu_write(xtrace_cursors[LANE_NONE],
		       cursor_at(ring->chunks.address + XTRACE_CHUNK_SIZE +
				 sizeof(struct xtrace_chunk)));
	/* The first call opens a chunk. */
	xtrace_dummy_return();
	bare = time_calls(lane, xtrace_dummy_untraced);
	traced = time_shape(lane, trial->shape);
	set_watched(lane, false);
	timing.call = traced - min(bare, traced);
	timing.inner = min(time_inside_calls(ring), timing.call);
	xtrace_ring_reset(ring);
	this_cpu_write(xtrace_cursors[LANE_NONE], cursor_parked(0));
	preempt_enable();
	return timing;
}

static int compare_timings(const void *left, const void *right)
{
	const struct timing *a = left, *b = right;

	return (a->call > b->call) - (a->call < b->call);
}

static u32 picoseconds_a_call(const struct lane *lane, u64 ticks)
{
	return min_t(u64, U32_MAX, mul_u64_u64_div_u64(min_t(u64, ticks, U32_MAX),
						       PSEC_PER_SECOND / CALLS,
						       lane->info.clock_hz));
}

/* The median, since either loop of a round may have been disturbed. */
static struct timing time_trial(struct lane *lane, struct trial trial)
{
	struct timing timings[ROUNDS];
	unsigned int i;

	dummy.hooked = trial.shape == SHAPE_HOOKED;
	WRITE_ONCE(xtrace_joint_lanes[ID_DUMMY], trial.joint);
	WRITE_ONCE(xtrace_routes[ID_DUMMY], trial.route);
	for (i = 0; i < ROUNDS; i++)
		timings[i] = time_round(lane, &trial);
	WRITE_ONCE(xtrace_routes[ID_DUMMY], LANE_NONE);
	sort(timings, ROUNDS, sizeof(*timings), compare_timings, NULL);
	return timings[ROUNDS / 2];
}

static struct cost cost_of(const struct lane *lane, struct timing timing)
{
	return (struct cost){
		DIV_ROUND_CLOSEST(picoseconds_a_call(lane, timing.inner), 1000),
		DIV_ROUND_CLOSEST(picoseconds_a_call(lane, timing.call - timing.inner), 1000),
	};
}

static struct cost cost_of_trial(struct lane *lane, struct trial trial)
{
	return cost_of(lane, time_trial(lane, trial));
}

/* What a call through the slow path costs beyond @base. */
static struct cost cost_beyond(struct lane *lane, enum shape shape, struct cost base)
{
	return cost_subtract(cost_of_trial(lane, (struct trial){ shape, LANE_GENERAL }), base);
}

static void measure_fastest(struct lane *lane, struct costs *costs)
{
	struct trial trial = { SHAPE_RETURNS, lane->number };
	struct timing fast = time_trial(lane, trial);

	lane->info.call_cost_ps = picoseconds_a_call(lane, fast.call);
	lane->info.inner_cost_ps = picoseconds_a_call(lane, fast.inner);
	costs->fast = cost_of(lane, fast);

	trial.filtered = true;
	costs->filtered_ps = picoseconds_a_call(lane, time_trial(lane, trial).call);
}

static void measure_quick_values(struct lane *lane, struct costs *costs)
{
	struct trial trial = { SHAPE_RETURNS, lane->number };

	for (dummy.words = ARCH_ARGUMENT_REGISTERS; dummy.words; dummy.words--)
		costs->values[dummy.words] = cost_subtract(cost_of_trial(lane, trial), costs->fast);
}

static void measure_joint(struct lane *lane, struct costs *costs)
{
	struct trial trial = { SHAPE_RETURNS, LANE_GENERAL, BIT(lane->number) };
	struct cost one = cost_of_trial(lane, trial);

	costs->joint = cost_subtract(one, costs->fast);
	trial.joint |= BIT(LANE_NONE);
	costs->joined = cost_subtract(cost_of_trial(lane, trial), one);
	trial = (struct trial){ SHAPE_JUMPS, LANE_GENERAL, BIT(lane->number) };
	costs->joint_tail = cost_subtract(cost_of_trial(lane, trial), one);
}

static struct cost cost_of_lone(struct lane *lane, enum shape shape, const struct costs *costs)
{
	struct trial trial = { shape, LANE_GENERAL, JOINT_LONE };
	struct cost cost;

	if (shape == SHAPE_LEAVES)
		trial = (struct trial){ shape, lane->number };
	dummy.lone = &dummy_probe;
	cost = cost_of_trial(lane, trial);
	dummy.lone = NULL;
	return cost_subtract(cost, costs->fast);
}

static void measure_lone(struct lane *lane, struct costs *costs)
{
	struct xtrace_trigger never = { .kind = XTRACE_TRIGGER_SLOWER, .value = S64_MAX };

	/* Any price will do meanwhile, but 0 would send the return to the slow path. */
	lane->costs.hooked_price = 1;
	lane->costs.leaves_price = 1;
	costs->hooked_price = cost_value(cost_of_lone(lane, SHAPE_HOOKED, costs));
	costs->leaves_price = cost_value(cost_of_lone(lane, SHAPE_LEAVES, costs));

	dummy_probe.triggers = &never;
	dummy_probe.nr_triggers = 1;
	costs->tested = cost_of_lone(lane, SHAPE_RETURNS, costs);
	dummy_probe.nr_triggers = 0;
	dummy_probe.triggers = NULL;
}

static void measure_slow(struct lane *lane, struct costs *costs)
{
	costs->slow = cost_beyond(lane, SHAPE_RETURNS, costs->fast);
	costs->leaves = cost_beyond(lane, SHAPE_LEAVES, costs->fast);
	costs->hooked = cost_beyond(lane, SHAPE_HOOKED, costs->fast);

	dummy_probe.state = PROBE_OFF;
	costs->idle = cost_beyond(lane, SHAPE_RETURNS, (struct cost){});
	dummy_probe.state = PROBE_ON;
}

/* Without XTRACE_RECORD_ARGS, only a sled can ask for an argument, and for the first alone. */
static void measure_slow_values(struct lane *lane, struct costs *costs)
{
	struct xtrace_capture *capture = &dummy_probe.capture;
	struct cost base = cost_add(costs->fast, costs->slow);
	unsigned int words;

	if (!(lane->info.flags & XTRACE_RECORD_ARGS)) {
		dummy.logs_argument = true;
		costs->words[1] = cost_beyond(lane, SHAPE_RETURNS, base);
		dummy.logs_argument = false;
		return;
	}
	costs->result = cost_beyond(lane, SHAPE_RETURNS, base);
	base = cost_add(base, costs->result);
	for (words = 1; words <= ARCH_ARGUMENT_REGISTERS; words++) {
		capture->words = words;
		costs->words[words] = cost_beyond(lane, SHAPE_RETURNS, base);
	}
	capture->words = 0;
}

static void measure_mono(struct lane *lane, struct costs *costs)
{
	lane->clock.replaced = true;
	costs->mono = cost_beyond(lane, SHAPE_RETURNS, cost_add(costs->fast, costs->slow));
	lane->clock.replaced = false;
}

static void set_joint_prices(const struct lane *lane)
{
	unsigned int lanes;

	for (lanes = 0; lanes < JOINT_LONE; lanes++) {
		struct cost cost = cost_of_joint(&lane->costs, lanes);

		xtrace_exit_prices[lanes][lane->number] = cost_value(cost);
		cost = cost_add(cost, lane->costs.joint_tail);
		xtrace_tail_prices[lanes][lane->number] = cost_value(cost);
	}
}

/* Before any function is routed to @lane. */
void xtrace_calibrate(struct lane *lane)
{
	u32 flags = lane->info.flags;
	struct costs costs = {};

	lockdep_assert_held(&xtrace_mutex);
	assert_cpus_locked();
	dummy_probe = (struct probe){ .selection = lane->number, .state = PROBE_ON };
	dummy_probe.tracee = &dummy;
	WRITE_ONCE(xtrace_tracees[ID_DUMMY], &dummy);

	measure_fastest(lane, &costs);
	if (flags & XTRACE_RECORD_ARGS)
		measure_quick_values(lane, &costs);
	if (lane_is_plain(lane)) {
		measure_joint(lane, &costs);
		measure_lone(lane, &costs);
	}

	/* A result is priced apart from the slow ways that have one. */
	lane->info.flags &= ~XTRACE_RECORD_ARGS;
	measure_slow(lane, &costs);
	if (lane->info.clock != XTRACE_CLOCK_MONO)
		measure_mono(lane, &costs);
	lane->info.flags = flags;
	costs.tail = cost_beyond(lane, SHAPE_JUMPS, costs.fast);
	measure_slow_values(lane, &costs);

	WRITE_ONCE(xtrace_tracees[ID_DUMMY], NULL);
	lane->costs = costs;
	set_joint_prices(lane);
}
