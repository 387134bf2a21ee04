/* SPDX-License-Identifier: GPL-2.0 */
/* Differences between kernels, and unexported symbols, that only arch/x86 needs. */
#ifndef XTRACE_COMPAT_X86_H
#define XTRACE_COMPAT_X86_H

#include <probe/features.h>

#define PCPU_HOT_PREEMPT_COUNT 8

#ifdef __ASSEMBLY__

#ifdef HAVE_PCPU_HOT
#define PREEMPT_COUNT	PER_CPU_VAR(pcpu_hot + PCPU_HOT_PREEMPT_COUNT)
#else
#define PREEMPT_COUNT	PER_CPU_VAR(__preempt_count)
#endif

/* The whole count: it is 0 just when a preemption is due and allowed. */
#ifdef HAVE_LONG_PREEMPT_COUNT
#define ADD_PREEMPT_COUNT	addq
#define SUB_PREEMPT_COUNT	subq
#else
#define ADD_PREEMPT_COUNT	addl
#define SUB_PREEMPT_COUNT	subl
#endif

#ifndef SYM_F_ALIGN
#define SYM_F_ALIGN	SYM_A_ALIGN
#endif

#if !defined(CONFIG_CALL_DEPTH_TRACKING) && !defined(CONFIG_MITIGATION_CALL_DEPTH_TRACKING)
#define CALL_DEPTH_ACCOUNT
#endif

#else /* __ASSEMBLY__ */

#include <linux/cache.h>
#include <linux/preempt.h>
#include <asm/insn.h>
#include <asm/text-patching.h>

#ifdef HAVE_PCPU_HOT
static_assert(offsetof(struct pcpu_hot, preempt_count) == PCPU_HOT_PREEMPT_COUNT);
static_assert(sizeof(pcpu_hot.preempt_count) == sizeof(PREEMPT_NEED_RESCHED));
#else
static_assert(sizeof(__preempt_count) == sizeof(PREEMPT_NEED_RESCHED));
#endif

#ifdef HAVE_SMP_TEXT_POKE
#define text_poke_queue		smp_text_poke_batch_add
#define text_poke_finish	smp_text_poke_batch_finish
#endif

#define HAVE_RETPOLINES \
	(IS_ENABLED(CONFIG_RETPOLINE) || IS_ENABLED(CONFIG_MITIGATION_RETPOLINE))

#define ARCH_FUNCTIONS(X)	\
	X(insn_decode)		\
	X(text_poke_queue)	\
	X(text_poke_finish)

/* Whether these exist depends on the configuration. */
#define ARCH_OPTIONAL_SYMBOLS(X)		\
	X(page_fault_oops)			\
	X(x86_return_thunk)			\
	X(__x86_return_thunk)			\
	X(__x86_indirect_thunk_array)		\
	X(__x86_indirect_jump_thunk_array)	\
	X(__start_orc_unwind)			\
	X(__start_orc_unwind_ip)		\
	X(__stop_orc_unwind_ip)

#endif /* __ASSEMBLY__ */
#endif
