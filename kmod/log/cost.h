/* SPDX-License-Identifier: GPL-2.0 */
/* What each way into and out of a call costs a recording. recording/calibrate.c measures them. */
#ifndef XTRACE_LOG_COST_H
#define XTRACE_LOG_COST_H

#include "arch/arch.h"
#include "log/probe.h"

/*
 * Nanoseconds, before and after the time of a record. A whole call's cost is charged at its
 * last record, so @before is the part that lies inside it, and @after falls to its caller.
 */
struct cost {
	s32 before, after;
};

struct costs {
	/* Of a whole call. */
	struct cost fast;	/* by the fastest way that the recording has */
	struct cost idle;	/* through the slow path, which logs nothing */
	u32 filtered_ps;	/* of a task that is not watched */

	/* What the trampolines and the quick path add to @fast, for a call with */
	struct cost values[ARCH_ARGUMENT_REGISTERS + 1];	/* so many arguments */
	struct cost tested;	/* a trigger */
	struct cost joint;	/* joint lanes, of which this one alone logs it */
	struct cost joined;	/* each further one, in turn */
	struct cost joint_tail;	/* and a tail jump for its end, in turn */

	/* The same, as values of COST records, for a lone probe's call that is hooked at */
	u32 hooked_price;	/* its entry */
	u32 leaves_price;	/* a tail jump */

	/* What the slow path adds to @fast for a call that */
	struct cost slow;	/* returns */
	struct cost tail;	/* jumps to a function that is recorded too */
	struct cost leaves;	/* jumps to one that is not, and is hooked there */
	struct cost hooked;	/* is hooked at its entry */

	/* What these add in turn. */
	struct cost words[ARCH_ARGUMENT_REGISTERS + 1];
	struct cost result;
	struct cost mono;	/* once the monotonic clock replaces the counter */
};

static inline struct cost cost_add(struct cost a, struct cost b)
{
	return (struct cost){ a.before + b.before, a.after + b.after };
}

static inline struct cost cost_subtract(struct cost a, struct cost b)
{
	return (struct cost){ a.before - b.before, a.after - b.after };
}

/* The share of one of a call's two records. */
static inline struct cost cost_half(struct cost cost)
{
	return (struct cost){ cost.before / 2, cost.after / 2 };
}

static inline s32 cost_sum(struct cost cost)
{
	return cost.before + cost.after;
}

/* Of a COST record. */
static inline struct cost cost_of_value(u32 value)
{
	return (struct cost){ value & XTRACE_COST_MAX, value >> XTRACE_COST_SHIFT };
}

static inline struct cost cost_of_joint(const struct costs *costs, u8 lanes)
{
	s32 others = hweight8(lanes) - 1;

	return cost_add(costs->joint, (struct cost){ others * costs->joined.before,
						     others * costs->joined.after });
}

/* A capture that reads memory has no fixed price, so it is timed. */
static inline bool arguments_are_timed(struct xtrace_capture capture)
{
	return capture.strings || capture.words > ARCH_ARGUMENT_REGISTERS;
}

static inline bool result_is_timed(struct xtrace_capture capture)
{
	return capture.result_words || capture.result_string;
}

/* Packs @cost for a COST record. If noise made one part negative, the other is reduced. */
static inline u32 cost_value(struct cost cost)
{
	s32 before = clamp(cost.before + min(cost.after, 0), 0, XTRACE_COST_MAX);
	s32 after = clamp(cost.after + min(cost.before, 0), 0, XTRACE_COST_MAX);

	return before | (u32)after << XTRACE_COST_SHIFT;
}

#endif
