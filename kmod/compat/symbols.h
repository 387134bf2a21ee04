/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's symbols that xtrace needs and that are not exported.
 *
 * Their functions must be called through kernel_call(), which is a direct call.
 * The kernel seals their ENDBR, so a call through a pointer faults under IBT.
 */
#ifndef XTRACE_COMPAT_SYMBOLS_H
#define XTRACE_COMPAT_SYMBOLS_H

#include <linux/ftrace.h>
#include <linux/kallsyms.h>
#include <linux/kprobes.h>
#include <linux/rethook.h>
#include <linux/sched/clock.h>
#include <linux/static_call.h>
#include <linux/task_work.h>
#include <linux/uaccess.h>
#include <linux/workqueue.h>

#include "compat/x86.h"

/* Declared in kernel/trace, where a module cannot include it. */
int ftrace_ops_test(struct ftrace_ops *ops, unsigned long ip, void *regs);

#ifdef HAVE_RETHOOK_POOL
#define RETHOOK_NODE_FUNCTIONS(X)
#else
#define RETHOOK_NODE_FUNCTIONS(X) X(rethook_add_node)
#endif

#define KERNEL_FUNCTIONS(X)		\
	X(kallsyms_on_each_symbol)	\
	X(ftrace_ops_test)		\
	X(ftrace_rec_iter_start)	\
	X(ftrace_rec_iter_next)		\
	X(ftrace_rec_iter_record)	\
	X(get_kprobe)			\
	X(rethook_alloc)		\
	X(rethook_free)			\
	X(rethook_try_get)		\
	X(rethook_hook)			\
	X(sched_clock_stable)		\
	X(schedule_on_each_cpu)		\
	X(strncpy_from_kernel_nofault)	\
	X(task_work_add)		\
	RETHOOK_NODE_FUNCTIONS(X)	\
	ARCH_FUNCTIONS(X)

#define KERNEL_SYMBOLS(X)		\
	X(_stext)			\
	X(_etext)			\
	X(__noinstr_text_start)		\
	X(__noinstr_text_end)		\
	X(__entry_text_start)		\
	X(__entry_text_end)		\
	X(__cpuidle_text_start)		\
	X(__cpuidle_text_end)		\
	X(__kprobes_text_start)		\
	X(__kprobes_text_end)		\
	X(__start_static_call_sites)	\
	X(__stop_static_call_sites)	\
	X(text_mutex)			\
	X(kprobe_mutex)			\
	X(ftrace_caller)		\
	X(ftrace_lock)			\
	X(ftrace_ops_list)		\
	X(module_mutex)			\
	X(modules)			\
	X(arch_prepare_kprobe)		\
	X(arch_remove_kprobe)		\
	X(oops_enter)			\
	X(panic)

/* Their address is 0 where the kernel lacks them. */
#define OPTIONAL_SYMBOLS(X)		\
	X(__start_xray_instr_map)	\
	X(__stop_xray_instr_map)	\
	X(vpanic)			\
	ARCH_OPTIONAL_SYMBOLS(X)

#define SYMBOL_INDEX(name) SYMBOL_##name,
enum {
	KERNEL_FUNCTIONS(SYMBOL_INDEX)
	KERNEL_SYMBOLS(SYMBOL_INDEX)
	NR_REQUIRED_SYMBOLS,
	LAST_REQUIRED_SYMBOL = NR_REQUIRED_SYMBOLS - 1,
	OPTIONAL_SYMBOLS(SYMBOL_INDEX)
	NR_KERNEL_SYMBOLS
};

#define DECLARE_KERNEL_CALL(name) DECLARE_STATIC_CALL(xtrace_##name, name);
KERNEL_FUNCTIONS(DECLARE_KERNEL_CALL)

extern unsigned long kernel_symbols[NR_KERNEL_SYMBOLS];

/* A name is never expanded: it may be a macro in the kernel's headers. */
#define kernel_call(name)	static_call(xtrace_##name)
#define kernel_address(name)	kernel_symbols[SYMBOL_##name]
#define kernel_object(name)	((void *)kernel_symbols[SYMBOL_##name])

/* The parameters of a callback of kallsyms_on_each_symbol(). */
#ifdef HAVE_KALLSYMS_MODULE
#define KALLSYMS_CALLBACK(data, name, address) \
	void *data, const char *name, struct module *unused, unsigned long address
#else
#define KALLSYMS_CALLBACK(data, name, address) void *data, const char *name, unsigned long address
#endif

int symbols_resolve(void);

#endif
