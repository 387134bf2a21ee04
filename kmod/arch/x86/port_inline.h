/* SPDX-License-Identifier: GPL-2.0 */
/* The inline functions that arch/arch.h declares. */
#ifndef XTRACE_ARCH_X86_PORT_INLINE_H
#define XTRACE_ARCH_X86_PORT_INLINE_H

#include <linux/timex.h>

#include "arch/x86/trampoline.h"

static __always_inline u64 arch_read_counter(enum xtrace_clock clock)
{
	return clock == XTRACE_CLOCK_TSC ? rdtsc() : rdtsc_ordered();
}

/* feature/opaque_ftrace_regs.c asserts the layout. */
static inline struct arch_regs *arch_ftrace_arguments(struct ftrace_regs *regs,
						      struct arch_regs *room)
{
	return (struct arch_regs *)regs;
}

static inline unsigned long arch_stack_pointer(struct arch_regs *regs)
{
	return regs->saved.sp;
}

static inline u32 arch_frame(struct arch_regs *regs)
{
	return regs->saved.sp - FRAME_BIAS;
}

static inline unsigned long arch_argument(struct arch_regs *regs, unsigned int index)
{
	return regs_get_kernel_argument(&regs->saved, index);
}

static inline unsigned long arch_result(struct arch_regs *regs, unsigned int index)
{
	return index ? regs->saved.dx : regs->saved.ax;
}

static inline unsigned long arch_stack_arguments(struct arch_regs *regs)
{
	return regs->saved.sp + sizeof(long);
}

static inline u32 arch_tail_callee(u32 tag, struct arch_regs *regs)
{
	if (tag & TAG_INDIRECT)
		return xtrace_directory_find(regs->saved.ax + ENDBR_INSN_SIZE);
	return regs->saved.ax % NR_IDS;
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
