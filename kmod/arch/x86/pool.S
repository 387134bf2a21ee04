/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Room for the stubs. A stub never moves the stack pointer, so what objtool makes
 * of these no-ops, a single ORC row, is true of all that is written over them.
 * xtrace_arch_init() replaces them with int3.
 */
#include <linux/linkage.h>
#include <asm/asm.h>
#include <asm/nospec-branch.h>

#include "arch/x86/trampoline.h"

	.section .text.stubs, "ax"
	.balign	4096
SYM_START(xtrace_stubs, SYM_L_GLOBAL, SYM_A_NONE)
	ANNOTATE_NOENDBR
	.fill	STUB_POOL_SIZE / 8, 8, 0x841f0f
	ANNOTATE_NOENDBR	/* loops over the pool refer to its end */
	RET
SYM_FUNC_END(xtrace_stubs)
_ASM_NOKPROBE(xtrace_stubs)
