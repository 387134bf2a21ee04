// SPDX-License-Identifier: GPL-2.0
/* Prices the calls that C code logs, for their COST records. */
#include "log/lane.h"

/* @way, with what the call's entry added to it. */
struct cost xtrace_cost_of_call(const struct lane *lane, struct xtrace_capture capture,
				struct cost way)
{
	s32 slowdown = READ_ONCE(lane->clock.slowdown_ns);

	way = cost_add(way, (struct cost){ slowdown, slowdown });
	if (!arguments_are_timed(capture))
		way = cost_add(way, lane->costs.words[capture.words]);
	if (clock_is_replaced(&lane->clock))
		way = cost_add(way, lane->costs.mono);
	return way;
}

/*
 * What the recordings of @lanes add to a call in lane @own. The way into the slow path is paid
 * only once. Lanes log in rising order, so a lower one logs its entry before the call, and its
 * exit inside it; a higher one logs its entry inside the call, and its exit after it.
 */
struct cost xtrace_cost_of_others(const struct tracee *tracee, unsigned int lanes, unsigned int own)
{
	const struct probe *probe;
	struct cost sum = {};

	for_each_probe(probe, tracee) {
		const struct lane *other = xtrace_lanes[probe->selection];
		const struct costs *costs;
		struct cost bare, whole;
		s32 entry, exit;

		if (!(lanes & BIT(probe->selection)))
			continue;
		costs = &other->costs;
		bare = cost_add(costs->fast,
				probe_hooks_entry(probe, tracee) ? costs->hooked : costs->slow);
		whole = xtrace_cost_of_call(other, lane_capture(other, probe, tracee), bare);

		/* Half each, moved towards the exit by a factor that was fitted to measurements. */
		exit = (cost_sum(bare) - cost_sum(costs->idle)) / 2 +
		       (bare.after - bare.before) / 4;
		entry = cost_sum(whole) - cost_sum(costs->idle) - exit;
		/* The other lane runs this function too. */
		exit += cost_sum(costs->result) + hweight8(lanes) * costs->pricing;

		sum.before += other->number < own ? exit : entry;
		sum.after += (other->number < own ? entry : exit) + costs->pricing;
	}
	return sum;
}

/* Packs @cost for a COST record. If noise made one part negative, the other is reduced. */
u32 xtrace_cost_value(struct cost cost)
{
	s32 before = clamp(cost.before + min(cost.after, 0), 0, XTRACE_COST_MAX);
	s32 after = clamp(cost.after + min(cost.before, 0), 0, XTRACE_COST_MAX);

	return before | (u32)after << XTRACE_COST_SHIFT;
}
