/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Parts that the ARM ports share. A port lists those that it uses in port-helpers. Its
 * internal.h includes this, and supplies what each part asks for.
 */
#ifndef XTRACE_ARCH_COMMON_H
#define XTRACE_ARCH_COMMON_H

#include "arch/arch.h"

/* arch_timer.c */

/* Whether the kernel reads the physical count. The trampolines must then be changed to. */
bool xtrace_counter_choose(void);

/* island.c, which asks for BRANCH_RANGE and ISLANDS_END */

/* Returns a stub that a branch can reach from @low and from @high, and they from it; or 0. */
unsigned long xtrace_island_take_stub(size_t size, unsigned long low, unsigned long high);
void xtrace_islands_free(void);

static inline int arch_add_island(void *text, size_t size);
static inline void arch_remove_island(void *text);

/* kretprobe.c */

/* A function that nothing calls, and that a kprobe can be put on. */
void xtrace_hook_anchor(void);

/* Does for the call in @regs what arch_prepare_kretprobe() does. */
static inline void arch_divert_return(struct kretprobe_instance *instance, struct arch_regs *regs);
/* Takes the results from the registers that a kretprobe's handler gets. */
static inline void arch_regs_after_return(struct arch_regs *regs, struct pt_regs *trap);

/* meeting.c, which asks for MOST_PATIENCE: the turns of cpu_relax() in about 50 ms */

/* Holds the other CPUs meanwhile. */
void xtrace_write_text(void **addresses, const u32 *insns, unsigned int count);

/* With interrupts off. It cleans the caches of all CPUs. */
void xtrace_arch_write_insn(void *address, u32 insn);

/* site.c, for instructions of 32 bits */

static inline unsigned long stub_address(const struct site *site)
{
	return site->address + site->arch.stub;
}

static inline u32 insn_at(unsigned long address)
{
	return READ_ONCE(*(u32 *)address);
}

static inline u32 arch_branch_to_stub(const struct site *site);

#endif
