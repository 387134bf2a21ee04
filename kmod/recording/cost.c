// SPDX-License-Identifier: GPL-2.0
/* Prices the calls that the slow path logs, for their COST records. Any context. */
#include "recording/recording.h"

/* What @recording logs of the arguments and the result of @function. */
struct xtrace_capture capture_in_force(const struct recording *recording,
				       const struct function *function)
{
	struct xtrace_capture capture = {};

	if (recording->info.flags & XTRACE_RECORD_ARGS)
		capture = function->choices[recording->lane].capture;
	if (function->logs_argument && !capture.words)
		capture.words = 1;
	return capture;
}

/* Whether xtrace_info.call_cost_ps is all that a call of @function costs. */
bool call_is_usual(const struct recording *recording, const struct function *function)
{
	return READ_ONCE(xtrace_lanes[function->id]) != LANE_GENERAL &&
	       !(recording->info.flags & XTRACE_RECORD_ARGS) && !clock_is_replaced(recording) &&
	       !READ_ONCE(recording->clock.slowdown_ns);
}

/* @way, with what the call's entry added to it. */
struct cost cost_of_call(const struct recording *recording, const struct function *function,
			 struct cost way)
{
	struct xtrace_capture capture = capture_in_force(recording, function);
	s32 slowdown = READ_ONCE(recording->clock.slowdown_ns);

	way = cost_add(way, (struct cost){ slowdown, slowdown });
	if (!arguments_are_timed(capture))
		way = cost_add(way, recording->costs.words[capture.words]);
	return clock_is_replaced(recording) ? cost_add(way, recording->costs.mono) : way;
}

/*
 * What the recordings of @lanes add to a call in lane @own. The way into the slow path is paid
 * only once. Lanes log in order, so a lower one logs its exit inside the call, and its entry before.
 */
struct cost cost_of_others(const struct function *function, unsigned int lanes, unsigned int own)
{
	struct cost sum = {};
	unsigned int lane;

	for_each_lane(lane, lanes) {
		const struct recording *other = recordings[lane];
		const struct costs *costs = &other->costs;
		struct cost way = is_hooked_at_entry(function, lane) ? costs->hooked : costs->slow;
		struct cost plain = cost_add(way, costs->usual);
		/* The exit is the dearer by about half of what lies more outside the call than inside. */
		s32 exit = (cost_sum(plain) - cost_sum(costs->idle)) / 2 +
			   (plain.after - plain.before) / 4;
		s32 entry = cost_sum(cost_of_call(other, function, plain)) - cost_sum(costs->idle) -
			    exit;

		/* It prices these lanes too. */
		exit += cost_sum(costs->result) + hweight8(lanes) * costs->pricing;
		sum.before += lane < own ? exit : entry;
		sum.after += (lane < own ? entry : exit) + costs->pricing;
	}
	return sum;
}

/* As a COST record holds it. Noise can make one part negative, and the other then gives way. */
u32 cost_value(struct cost cost)
{
	s32 before = clamp(cost.before + min(cost.after, 0), 0, XTRACE_COST_MAX);
	s32 after = clamp(cost.after + min(cost.before, 0), 0, XTRACE_COST_MAX);

	return before | (u32)after << XTRACE_COST_SHIFT;
}
