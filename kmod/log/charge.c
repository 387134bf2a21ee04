// SPDX-License-Identifier: GPL-2.0
/* Prices the calls that the slow path logs, for their COST records. */
#include "log/charge.h"
#include "log/neighbour.h"

/* The ends of a call. */
#define END_ENTRY	BIT(0)
#define END_EXIT	BIT(1)

/* @way, with what the call's entry added to it. */
static struct cost cost_in_lane(const struct lane *lane, struct xtrace_capture capture,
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
 * What the recordings of @lanes add at @ends of a call in lane @own. The way into the slow path
 * is paid only once. Lanes log in rising order, so a lower one logs its entry before the call,
 * and its exit inside it; a higher one logs its entry inside the call, and its exit after it.
 */
static struct cost cost_of_others(const struct tracee *tracee, unsigned int lanes, unsigned int own,
				  unsigned int ends)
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
		whole = cost_in_lane(other, lane_capture(other, probe, tracee), bare);

		/* Half each, moved towards the exit by a factor that was fitted to measurements. */
		exit = (cost_sum(bare) - cost_sum(costs->idle)) / 2 +
		       (bare.after - bare.before) / 4;
		entry = ends & END_ENTRY ? cost_sum(whole) - cost_sum(costs->idle) - exit : 0;
		exit = ends & END_EXIT ? exit + cost_sum(costs->result) : 0;

		/* Charged at the entry, "before" is outside the call, and at the exit inside it. */
		if ((other->number < own) == (ends == END_ENTRY))
			sum = cost_add(sum, (struct cost){ entry, exit });
		else
			sum = cost_add(sum, (struct cost){ exit, entry });
	}
	return sum;
}

/* What the call costs its own lane if both its ends take the slow path, and it ends by @way. */
static struct cost cost_of_call(const struct event *event, struct cost way)
{
	return cost_in_lane(event->lane, capture_of(event), way);
}

/* Those that are priced. At a full chunk, pricing them would cost more than they do. */
static u8 other_lanes(const struct event *event)
{
	return event->first_lane ? 0 : event->lanes & ~BIT(event->lane->number);
}

/* Pricing the other lanes is timed, since @began. Each of them, in rising order, does it too. */
static void charge_pricing(struct event *event, u64 began)
{
	s32 time = clock_span(&event->lane->clock, began, lane_now(event->lane));
	s32 lower = hweight8(event->lanes & (BIT(event->lane->number) - 1));

	charge(event, (struct cost){ lower * time, (hweight8(event->lanes) - lower) * time });
}

static void charge_others(struct event *event, unsigned int ends)
{
	u64 began;

	if (!other_lanes(event))
		return;
	began = lane_now(event->lane);
	charge(event, cost_of_others(event->tracee, other_lanes(event), event->lane->number, ends));
	charge_pricing(event, began);
}

/* What the route's own way adds to a call, or false if that is the slow path. */
static bool find_usual_way(const struct event *event, struct cost *way)
{
	const struct costs *costs = &event->lane->costs;
	u8 joint = READ_ONCE(xtrace_joint_lanes[event->tracee->id]);

	if (is_routed_to_lane(event))
		*way = costs->values[READ_ONCE(event->tracee->words)];
	else if (!joint || mode_in(event->writer->state->modes, LANE_GENERAL) != MODE_JOINT)
		return false;
	else if (joint != JOINT_LONE)
		*way = cost_of_joint(costs, event->lanes);
	else if (!event->shared)
		*way = costs->tested;
	else	/* This entry sets a hook, which returns to the slow path. */
		return false;
	return true;
}

/* What one end of the call costs more by the slow path than by the @usual way. */
static struct cost cost_of_detour(const struct event *event, struct cost usual)
{
	return cost_half(cost_subtract(cost_of_call(event, event->lane->costs.slow), usual));
}

/* At the call's exit or tail jump. */
void xtrace_charge_call(struct event *event, struct cost way)
{
	struct cost usual;

	charge(event, cost_of_call(event, way));
	if (find_usual_way(event, &usual)) {
		event->cost = cost_subtract(event->cost, cost_of_detour(event, usual));
		charge_others(event, END_EXIT);
	} else {
		charge_others(event, END_ENTRY | END_EXIT);
	}
}

/* A shared site or a full chunk leads an entry to the slow path, but not its exit. */
void xtrace_charge_detour(struct event *event)
{
	struct cost usual, detour;

	if (event->shared)
		charge(event, (struct cost){ xtrace_neighbour_cost(event->tracee, event->regs) });
	if (!find_usual_way(event, &usual))
		return;
	detour = cost_of_detour(event, usual);
	charge(event, (struct cost){ detour.after, detour.before });
	charge_others(event, END_ENTRY);
}

/* A lane that hooks the jump costs more than charge_others() takes an exit to. */
void xtrace_charge_other_hooks(struct event *event, const struct tracee *callee)
{
	const struct probe *probe;
	u64 began;

	if (!other_lanes(event) || (callee && callee->never_hook))
		return;
	began = lane_now(event->lane);
	for_each_probe(probe, event->tracee) {
		const struct costs *costs;

		if (!(other_lanes(event) & BIT(probe->selection)) ||
		    probe_hooks_entry(probe, event->tracee) || ends_with_callee(probe, callee))
			continue;
		costs = &xtrace_lanes[probe->selection]->costs;
		charge(event, cost_subtract(costs->leaves, costs->slow));
	}
	charge_pricing(event, began);
}

void xtrace_charge_return(struct event *event, const struct hook *hook)
{
	const struct costs *costs = &event->lane->costs;

	if (hook->price) {
		charge(event, cost_of_value(hook->price));
		return;
	}
	/* A jump is charged for the hook that it sets. */
	if (!hook->at_entry)
		return;
	charge(event, cost_of_call(event, costs->hooked));
	charge_others(event, END_ENTRY | END_EXIT);
	/* Its exits are patched too, and one of them has taken the slow path to log nothing. */
	if (!event->tracee->hooked)
		charge(event, (struct cost){ cost_sum(costs->idle) / 2 });
}
