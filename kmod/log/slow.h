/* SPDX-License-Identifier: GPL-2.0 */
/* What the slow path knows of the event that it is logging. */
#ifndef XTRACE_LOG_SLOW_H
#define XTRACE_LOG_SLOW_H

#include "log/lane.h"

/* An entry, an exit or a tail jump, as one probe logs it. */
struct event {
	struct writer *writer;
	struct tracee *tracee;
	struct arch_regs *regs;
	u32 frame;
	u8 lanes;		/* all that log it */
	u8 first_lane;		/* if a trampoline found a joint lane's chunk full, that lane */
	bool shared;		/* it came through ftrace's list function */

	const struct probe *probe;
	struct lane *lane;
	struct buffer *buffer;
	struct xtrace_record *scratch;
	unsigned int caller_slots;
	bool costly;		/* its next record needs a COST record, of @cost */
	struct cost cost;
};

static inline struct xtrace_capture capture_of(const struct event *event)
{
	return lane_capture(event->lane, event->probe, event->tracee);
}

static inline void charge(struct event *event, struct cost cost)
{
	event->costly = true;
	event->cost = cost_add(event->cost, cost);
}

static inline bool is_routed_to_lane(const struct event *event)
{
	return READ_ONCE(xtrace_routes[event->tracee->id]) != LANE_GENERAL &&
	       READ_ONCE(event->lane->mode) != MODE_SLOW;
}

static inline bool will_log_entry(const struct tracee *callee, const struct lane *lane)
{
	const struct probe *probe = callee ? probe_find(callee, lane->number) : NULL;
	u8 route, joint;

	if (!probe || callee->logs_event || probe->has_condition ||
	    READ_ONCE(probe->state) != PROBE_ON)
		return false;
	/* A probe is turned on just before its function is routed to it. */
	route = READ_ONCE(xtrace_routes[callee->id]);
	/* Pairs with set_route(). */
	smp_rmb();
	joint = READ_ONCE(xtrace_joint_lanes[callee->id]);
	if (route != LANE_GENERAL)
		return route == lane->number;
	if (joint == JOINT_LONE)
		return READ_ONCE(callee->lone) == probe;
	return !joint || (joint & BIT(lane->number));
}

/* Whether the callee's exit will end @probe's call too, so that the jump needs no hook. */
static inline bool ends_with_callee(const struct probe *probe, const struct tracee *callee)
{
	return !probe_keeps_start(probe) && will_log_entry(callee, xtrace_lanes[probe->selection]);
}

#endif
