/* SPDX-License-Identifier: GPL-2.0 */
/* The inline functions that arch/arch.h declares. */
#ifndef XTRACE_ARCH_ARM64_PORT_INLINE_H
#define XTRACE_ARCH_ARM64_PORT_INLINE_H

#include <asm/arch_timer.h>
#include <asm/kvm_arm.h>
#include <asm/virt.h>

extern bool xtrace_counter_is_physical;

static __always_inline u64 arch_read_counter(enum xtrace_clock clock)
{
	if (xtrace_counter_is_physical)
		return arch_timer_read_cntpct_el0();
	return arch_timer_read_cntvct_el0();
}

#define arch_refusal xtrace_arm64_refusal
const char *xtrace_arm64_refusal(unsigned long start, unsigned long end);

static inline struct arch_regs *arch_ftrace_arguments(struct ftrace_regs *regs,
						      struct arch_regs *room)
{
	return (struct arch_regs *)regs;
}

static inline unsigned long arch_stack_pointer(struct arch_regs *regs)
{
	return regs->sp;
}

static inline u32 arch_frame(struct arch_regs *regs)
{
	return regs->sp;
}

static inline unsigned long arch_argument(struct arch_regs *regs, unsigned int index)
{
	return regs->words[index % ARCH_ARGUMENT_REGISTERS];
}

static inline unsigned long arch_result(struct arch_regs *regs, unsigned int index)
{
	return regs->words[index % ARCH_RESULT_REGISTERS];
}

static inline unsigned long arch_stack_arguments(struct arch_regs *regs)
{
	return regs->sp;
}

static inline u32 arch_tail_callee(u32 tag, struct arch_regs *regs)
{
	return regs->callee % NR_IDS;
}

#define arch_plain_address untagged_addr

/* Around a guest's run, a VHE host has KVM's vectors, which take no fault. */
#define arch_can_fault arch_can_fault
static inline bool arch_can_fault(void)
{
	return !is_kernel_in_hyp_mode() || (read_sysreg(hcr_el2) & HCR_TGE);
}

/* A hook returns by a breakpoint, whose own handler runs with debug exceptions masked. */
#define arch_can_hook arch_can_hook
static inline bool arch_can_hook(void)
{
	return !(read_sysreg(daif) & PSR_D_BIT);
}

static inline u64 arch_load_acquire_u64(const u64 *from)
{
	/* The caller says what this pairs with. */
	return smp_load_acquire(from);
}

static inline void arch_store_release_u64(u64 *to, u64 value)
{
	/* The caller says what this pairs with. */
	smp_store_release(to, value);
}

#endif
