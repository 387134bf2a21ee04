/* SPDX-License-Identifier: GPL-2.0 */
/* The instructions of exits.c. Assembly fixes them, where the compiler would have a choice. */
#include <asm/nospec-branch.h>

typedef __int128 wide_t;

#define leave_by(text, argument) asm volatile(text : : "D"(argument) : "cc", "memory")

#define JUMP(to)		"jmp.d32 " to "\n"
#define SHORT_JUMP(to)		".byte 0xeb, " to " - . - 1\n"
#define JUMP_UNLESS_0(to)	"test %0, %0; jnz.d32 " to "\n"
#define COUNT_AND_JUMP(to)	"sub $1, %0; jc 1f;" JUMP(to) "1:"
#define CALL(to)		"call " to "\n"
#define RETURN			ASM_RET

/* As Clang has it without retpolines: a branch leads to what looks like the jump's padding. */
#define LABELLED_JUMP							\
	"mov callee_pointer(%%rip), %%r11; test %0, %0; jz 1f\n"	\
	ANNOTATE_RETPOLINE_SAFE "\n"					\
	"jmp *%%r11; int3; 1: xchg %%ax, %%ax"
