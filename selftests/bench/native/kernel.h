/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What trampoline.S takes from the kernel's headers, as it is once a kernel has patched
 * itself for a CPU that needs no return thunk.
 */
/* clang-format off */
#define SYM_START(name, ...)	.globl name; .balign 16; name:
#define SYM_FUNC_END(name)	.size name, . - name
#define RET			ret; int3
#define PREEMPT_COUNT		%gs:preempt_count(%rip)
#define PER_CPU_VAR(name)	%gs:name(%rip)
#define ADD_PREEMPT_COUNT	addl
#define SUB_PREEMPT_COUNT	subl

#define ANNOTATE_NOENDBR
#define _ASM_NOKPROBE(name)
#define CALL_DEPTH_ACCOUNT
#define ENDBR_INSN_SIZE		0
#define FRAME_BEGIN
#define FRAME_END
#define FRAME_OFFSET		0

#include <asm/ptrace-abi.h>
#include "arch/lanes.h"
#include "arch/x86/trampoline.h"
