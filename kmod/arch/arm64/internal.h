/* SPDX-License-Identifier: GPL-2.0 */
/* What this port's files share. */
#ifndef XTRACE_ARCH_ARM64_INTERNAL_H
#define XTRACE_ARCH_ARM64_INTERNAL_H

#include "arch/arm64/insn.h"
#include "arch/arm64/symbols.h"
#include "arch/common/common.h"

#define MOST_PATIENCE BIT(26)
#define ISLANDS_END VMALLOC_END

/* Only fentry sites and stubs reach these, by the conventions in trampoline.S. */
void xtrace_fentry(void);
void xtrace_entry(void);
void xtrace_exit(void);
void xtrace_tail(void);

/* Where they read the counter. It ends with NULL. */
extern u32 *const xtrace_counter_reads[];

/* Returns a stub within reach of all the core's text, which goes on to xtrace_fentry(); or 0. */
unsigned long xtrace_arm64_create_veneer(void);

static inline u32 arch_branch_to_stub(const struct site *site)
{
	return insn_b(site->address, stub_address(site));
}

/* The unwinder follows frame records, and so need not know of an island. */
static inline int arch_add_island(void *text, size_t size)
{
	return 0;
}

static inline void arch_remove_island(void *text)
{
}

/* At an entry and at a tail jump, the link register is neither signed nor saved. */
static inline void arch_divert_return(struct kretprobe_instance *instance, struct arch_regs *regs)
{
	instance->ret_addr = (kprobe_opcode_t *)regs->lr;
	instance->fp = (void *)regs->fp;
	regs->lr = kernel_address(__kretprobe_trampoline);
}

static inline void arch_regs_after_return(struct arch_regs *regs, struct pt_regs *trap)
{
	regs->words[0] = trap->regs[0];
	regs->words[1] = trap->regs[1];
}

#endif
