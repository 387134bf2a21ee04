/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions of exits.c. Assembly fixes them, where the compiler would have a choice. */

typedef __int128 wide_t;

#define leave_by(text, argument)						\
	do {									\
		register unsigned long x0 asm("x0") = argument;			\
										\
		asm volatile(text : : "r"(x0) : "x1", "x2", "cc", "memory");	\
	} while (0)

#define JUMP(to)		"b " to "\n"
#define SHORT_JUMP(to)		"tbz xzr, #0, " to "\n"
#define JUMP_UNLESS_0(to)	"cbnz %0, " to "\n"
#define COUNT_AND_JUMP(to)	"subs %0, %0, #1; b.cc 1f;" JUMP(to) "1:"
#define RETURN			"ret\n"
#define CALL(to) \
	"stp x29, x30, [sp, #-16]!; mov x29, sp; bl " to "; ldp x29, x30, [sp], #16\n"

/* A jump table, whose labels have BTI's landing pads. */
#define LABELLED_JUMP								\
	"cmp %0, #0; cset w2, eq; lsl w2, w2, #1\n"				\
	"adr x1, 1f; add x1, x1, w2, sxtb #2; br x1\n"				\
	"1: hint #36;" JUMP("exits_callee") "hint #36"
