/* SPDX-License-Identifier: GPL-2.0 */
/* What trampoline.S shares with C. */
#ifndef XTRACE_ARCH_ARM_TRAMPOLINE_H
#define XTRACE_ARCH_ARM_TRAMPOLINE_H

/* A call's frame is its stack pointer at the function's first instruction, less this. */
#define FRAME_BIAS	32

/*
 * An fentry site comes after its function's prologue. So the directory's word for it says what
 * that has done, in words of stack:
 *
 *   31         23  22  21   19 18            0
 *  +-------------+----+-------+---------------+
 *  | depth       | FP | link  | function's id |
 *  +-------------+----+-------+---------------+
 *
 * "link" counts down to the saved link register, and is 0 if that is not saved. FP says that the
 * prologue has changed r11, whose old value lies just below. A function's first instruction has
 * a word too, with only the id, for indirect jumps to find.
 */
#define ENTRY_ID_BITS		19
#define ENTRY_DEPTH_SHIFT	23
#define ENTRY_LINK		GENMASK(21, ENTRY_ID_BITS)
#define ENTRY_FP		BIT(22)
#define ENTRY_DEPTH		GENMASK(31, ENTRY_DEPTH_SHIFT)

#endif
