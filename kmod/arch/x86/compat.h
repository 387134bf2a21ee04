/* SPDX-License-Identifier: GPL-2.0 */
/* The differences between kernels that concern only x86. */
#ifndef XTRACE_ARCH_X86_COMPAT_H
#define XTRACE_ARCH_X86_COMPAT_H

#include "compat/config.h"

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
#include <asm/cpufeature.h>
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

#ifdef X86_FEATURE_CALL_DEPTH
#define tracks_call_depth() boot_cpu_has(X86_FEATURE_CALL_DEPTH)
#else
#define tracks_call_depth() false
#endif

/* The parameters of a rethook's handler. */
#ifdef HAVE_RETHOOK_ADDRESS
#define RETHOOK_CALLBACK(node, regs) \
	struct rethook_node *node, void *data, unsigned long address, struct pt_regs *regs
#else
#define RETHOOK_CALLBACK(node, regs) struct rethook_node *node, void *data, struct pt_regs *regs
#endif

#ifdef HAVE_RETHOOK_POOL
#define RETHOOK_NODE_FUNCTIONS(X)
#else
#define RETHOOK_NODE_FUNCTIONS(X) X(rethook_add_node)
#endif

#endif /* __ASSEMBLY__ */
#endif
