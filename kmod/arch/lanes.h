/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tables that every port's trampolines read.
 *
 * A lane is a recording's slot. A function that only one recording wants, and that needs nothing
 * but its own registers and exits, is routed to that lane. Any other is routed to the general lane.
 * What a lane does with an event, its mode, is set for each CPU when the task there changes.
 */
#ifndef XTRACE_ARCH_LANES_H
#define XTRACE_ARCH_LANES_H

#include "arch/cursor.h"

/* The lanes between these two are the recordings'. */
#define LANE_NONE	0
#define LANE_GENERAL	7
#define NR_LANES	8

/* The lane that is given out first. Its number serves a trampoline as the cursor's step too. */
#define LANE_FIRST	CURSOR_STEP

/*
 * The values let the flags of one comparison with MODE_FIRST tell most of them apart, and no
 * other has MODE_FIRST_BIT.
 */
#define MODE_FIRST_BIT	0
#define MODE_OFF	0x00	/* count the event in xtrace_filtered, and return */
#define MODE_COUNTER	0x04	/* log it, with the CPU's counter */
#define MODE_FIRST	0x01	/* the same, in LANE_FIRST */
#define MODE_ORDERED	0x02	/* the same, once earlier instructions have completed */
#define MODE_JOINT	0x84	/* the same as MODE_COUNTER, in each of xtrace_joint_lanes */
#define MODE_VALUES	0x80	/* call xtrace_values_*() */
#define MODE_CLOCKED	0x08	/* call xtrace_clocked_event() */
#define MODE_SLOW	0x0c	/* call xtrace_slow_path() */

/* In place of joint lanes: its lone probe has triggers or hooks, so call xtrace_lone_event(). */
#define JOINT_LONE	0x80

#define NR_IDS		(1 << 19)
#define ID_UNKNOWN	0
#define ID_DUMMY	1	/* the empty functions that calibration traces */

/*
 * An event's tag is its record's, with more that only the slow path sees:
 *
 *   31       30         29           28   24 23    20 19  18            0
 *  +--------+----------+------------+-------+--------+---+---------------+
 *  | SHARED | INDIRECT | RESCHEDULE | kind  | lane   | 0 | function's id |
 *  +--------+----------+------------+-------+--------+---+---------------+
 *
 * "lane" is where a joint event met a full chunk. The lanes below it have the event already.
 */
#define TAG_LANE_SHIFT	20
#define TAG(kind)	((kind) << XTRACE_KIND_SHIFT)
#define TAG_SHARED	TAG(0x80U)	/* with ENTRY: it came through ftrace's list function */
#define TAG_INDIRECT	TAG(0x40)	/* with TAIL: the callee is an address, not an id */
#define TAG_RESCHEDULE	TAG(0x20)	/* alone: no event, but a preemption is due */

/*
 * A writer adds this to the preempt count from before it reserves a slot until it has filled
 * it. That disables preemption, and makes the count a nesting count of writers:
 *
 *   7                 4 3                   0
 *  +-------------------+---------------------+
 *  | nested writers    | preempt_disable()s  |    preempt_count() & PREEMPT_MASK
 *  +-------------------+---------------------+
 *
 * If the low field overflows, a writer takes itself for nested, and only publishes later.
 */
#define WRITING_BIAS	16

/* In xtrace_filtered, an event through ftrace's list function counts as this many. */
#define SHARED_WEIGHT	32

#ifndef __ASSEMBLY__
#include <linux/percpu.h>

/* By function id: its lane. */
extern u8 xtrace_routes[NR_IDS];

/*
 * By function id, in the general lane: a bit for each lane that wants it, if all of them need
 * only its times, by the CPU's counter. Else 0.
 */
extern u8 xtrace_joint_lanes[NR_IDS];

/* By the joint lanes that log a call, and by lane: the COST record of its exit or jump. */
extern u32 xtrace_exit_prices[JOINT_LONE][NR_LANES];
extern u32 xtrace_tail_prices[JOINT_LONE][NR_LANES];

/* By lane. */
DECLARE_PER_CPU(unsigned long, xtrace_cursors[NR_LANES]);
DECLARE_PER_CPU(u64, xtrace_filtered[NR_LANES]);

/* Byte n is the mode of lane n. */
DECLARE_PER_CPU(u64, xtrace_modes);
/*
 * A mask for xtrace_joint_lanes: the lanes that watch the task. It always has JOINT_LONE, and
 * LANE_NONE, which calibration uses as a second lane.
 */
DECLARE_PER_CPU(u8, xtrace_watched);

static inline u64 lane_mode(unsigned int lane, u64 mode)
{
	return mode << lane * BITS_PER_BYTE;
}

static inline u8 mode_in(u64 modes, unsigned int lane)
{
	return modes >> lane * BITS_PER_BYTE;
}
#endif /* __ASSEMBLY__ */

#endif
