/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions of exits.c. Assembly fixes them, where the compiler would have a choice. */

typedef s64 wide_t;

#define leave_by(text, argument)						\
	do {									\
		register unsigned long r0 asm("r0") = argument;			\
										\
		asm volatile(text : : "r"(r0) : "r1", "cc", "memory");		\
	} while (0)

#define JUMP(to)		"b " to "\n"
#define SHORT_JUMP(to)		"cmp r0, r0; beq " to "\n"
#define JUMP_UNLESS_0(to)	"cmp %0, #0; bne " to "\n"
#define COUNT_AND_JUMP(to)	"subs %0, %0, #1; bcs " to "\n"
#define RETURN			"bx lr\n"
#define CALL(to)		"push {r4, lr}; bl " to "; pop {r4, lr}\n"

/* A table of addresses. */
#define LABELLED_JUMP							\
	"clz r1, %0; lsr r1, r1, #5; cmp r1, #1\n"			\
	"ldrls pc, [pc, r1, lsl #2]; b 2f; .word 1f, 2f\n"		\
	"1:" JUMP("exits_callee") "2:"
