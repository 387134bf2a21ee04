/* SPDX-License-Identifier: GPL-2.0 */
/* What kretprobe.c asks of a port that uses it. */
#ifndef XTRACE_ARCH_KRETPROBE_H
#define XTRACE_ARCH_KRETPROBE_H

#include "arch/arch.h"

/* A function that nothing calls, and that a kprobe can be put on. */
void xtrace_hook_anchor(void);

/* Does for the call in @regs what arch_prepare_kretprobe() does. */
static inline void arch_divert_return(struct kretprobe_instance *instance, struct arch_regs *regs);
/* Takes the results from the registers that a kretprobe's handler gets. */
static inline void arch_regs_after_return(struct arch_regs *regs, const struct pt_regs *trap);

#include "port_kretprobe.h"

#endif
