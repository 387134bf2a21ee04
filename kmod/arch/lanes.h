/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tables that every port's trampolines read.
 *
 * A lane is a recording's slot. A function that only one recording wants, with no trigger or
 * --under, is routed to that lane, and the trampoline writes the record itself. Any other is
 * routed to the general lane. What a lane does with an event, its mode, is set for each CPU
 * when the task there changes.
 */
#ifndef XTRACE_ARCH_LANES_H
#define XTRACE_ARCH_LANES_H

#include <xtrace/record.h>

/* The lanes between these two are the recordings'. */
#define LANE_NONE	0
#define LANE_GENERAL	7	/* leads to xtrace_slow_path() */
#define NR_LANES	8

#define MODE_OFF	0	/* count the event in xtrace_filtered, and return */
#define MODE_COUNTER	1	/* log it, with the CPU's counter */
#define MODE_ORDERED	2	/* the same, once earlier instructions have completed */
#define MODE_SLOW	3	/* call xtrace_slow_path() */

#define NR_IDS		(1 << 19)
#define ID_UNKNOWN	0
#define ID_DUMMY	1	/* the empty functions that calibration traces */

/*
 * An event's tag is its record's, with three flags that only the slow path sees:
 *
 *   31       30         29           28   24 23             0
 *  +--------+----------+------------+-------+----------------+
 *  | SHARED | INDIRECT | RESCHEDULE | kind  | function's id  |
 *  +--------+----------+------------+-------+----------------+
 */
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

/* By lane. A record is written at its base plus the offset in its cursor. */
DECLARE_PER_CPU(u64, xtrace_cursors[NR_LANES]);
DECLARE_PER_CPU(void *, xtrace_bases[NR_LANES]);
DECLARE_PER_CPU(u64, xtrace_filtered[NR_LANES]);

/* Byte n is the mode of lane n. */
DECLARE_PER_CPU(u64, xtrace_modes);

static inline u64 lane_mode(unsigned int lane, u64 mode)
{
	return mode << lane * BITS_PER_BYTE;
}
#endif /* __ASSEMBLY__ */

#endif
