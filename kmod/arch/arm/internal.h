/* SPDX-License-Identifier: GPL-2.0 */
/* What this port's files share. */
#ifndef XTRACE_ARCH_ARM_INTERNAL_H
#define XTRACE_ARCH_ARM_INTERNAL_H

#include "arch/arm/insn.h"
#include "arch/arm/symbols.h"
#include "arch/common/common.h"

#define MOST_PATIENCE BIT(21)
#define ISLANDS_END MODULES_END

/* Only fentry sites and stubs reach these, by the conventions in trampoline.S. */
void xtrace_fentry(void);
void xtrace_entry(void);
void xtrace_exit(void);
void xtrace_tail(void);
void xtrace_indirect_tail(void);

/* Where they read the counter. It ends with NULL. */
extern u32 *const xtrace_counter_reads[];

/* Returns a stub within reach of the core and all modules, which goes on to xtrace_fentry(); or 0. */
unsigned long xtrace_arm_create_veneer(void);

/* Fills in KERNEL_DATA_SYMBOLS. @own_ops will lead to an ftrace_ops of xtrace's. */
int xtrace_arm_find_locks(struct ftrace_ops **own_ops);

/* Of the function that is being swept. Outside a sweep, both are false. */
bool xtrace_arm_is_literal(unsigned long address);
bool xtrace_arm_has_frame(void);

int xtrace_arm_add_unwind_table(void *text, size_t size);
void xtrace_arm_remove_unwind_table(void *text);

/* It keeps the site's condition. */
static inline u32 arch_branch_to_stub(const struct site *site)
{
	return insn_branch((site->arch.original & INSN_COND) | INSN_B, site->address,
			   stub_address(site));
}

static inline int arch_add_island(void *text, size_t size)
{
	return xtrace_arm_add_unwind_table(text, size);
}

static inline void arch_remove_island(void *text)
{
	xtrace_arm_remove_unwind_table(text);
}

/* Once a prologue has saved the link register, the function returns through that copy. */
static inline void arch_divert_return(struct kretprobe_instance *instance, struct arch_regs *regs)
{
	u32 prologue = prologue_before(regs->pc);
	unsigned long *link = regs->lr;

	if (prologue & ENTRY_LINK)
		link = (unsigned long *)regs->sp - FIELD_GET(ENTRY_LINK, prologue);
	instance->ret_addr = (kprobe_opcode_t *)*link;
	instance->fp = (void *)(prologue & ENTRY_FP ? link[-1] : regs->fp);
	*link = kernel_address(__kretprobe_trampoline);
}

static inline void arch_regs_after_return(struct arch_regs *regs, struct pt_regs *trap)
{
	regs->words = trap->uregs;
}

#endif
