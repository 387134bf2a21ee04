/* SPDX-License-Identifier: GPL-2.0 */
/* The inline functions that arch/kretprobe.h declares. */
#ifndef XTRACE_ARCH_ARM64_PORT_KRETPROBE_H
#define XTRACE_ARCH_ARM64_PORT_KRETPROBE_H

#include "arch/arm64/symbols.h"

/* At an entry and at a tail jump, the link register is neither signed nor saved. */
static inline void arch_divert_return(struct kretprobe_instance *instance, struct arch_regs *regs)
{
	instance->ret_addr = (kprobe_opcode_t *)regs->lr;
	instance->fp = (void *)regs->fp;
	regs->lr = kernel_address(__kretprobe_trampoline);
}

static inline void arch_regs_after_return(struct arch_regs *regs, const struct pt_regs *trap)
{
	regs->words[0] = trap->regs[0];
	regs->words[1] = trap->regs[1];
	regs->sp = trap->sp;
}

#endif
