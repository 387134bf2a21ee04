/* SPDX-License-Identifier: GPL-2.0 */
/* The pools that return hooks come from. */
#ifndef XTRACE_ARCH_HOOKS_H
#define XTRACE_ARCH_HOOKS_H

#include <linux/types.h>

struct arch_regs;
struct hook;

int xtrace_hooks_init(void);
void xtrace_hooks_exit(void);

/* Hooks the return of the call in @regs. The caller fills the hook in. NULL if it cannot. */
struct hook *xtrace_hook_set(struct arch_regs *regs);

/* Whether a hook that a task can sleep with comes from @pool. */
bool xtrace_hooks_have_pool(const void *pool);

#endif
