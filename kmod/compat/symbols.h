/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The kernel's symbols that xtrace needs and that are not exported.
 *
 * Their functions must be called through kernel_call(), which is a direct call. A kernel with
 * branch target enforcement removes their landing pads, so a call through a pointer faults.
 */
#ifndef XTRACE_COMPAT_SYMBOLS_H
#define XTRACE_COMPAT_SYMBOLS_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/percpu-rwsem.h>
#include <linux/static_call.h>
#include <linux/task_work.h>
#include <linux/uaccess.h>
#include <linux/workqueue.h>

#include "compat/kallsyms.h"

/* Declared in kernel/trace, where a module cannot include it. */
int ftrace_ops_test(struct ftrace_ops *ops, unsigned long ip, void *regs);

#define KERNEL_FUNCTIONS(X)		\
	X(kallsyms_on_each_symbol)	\
	X(ftrace_ops_test)		\
	X(ftrace_rec_iter_start)	\
	X(ftrace_rec_iter_next)		\
	X(ftrace_rec_iter_record)	\
	X(get_kprobe)			\
	X(schedule_on_each_cpu)		\
	X(strncpy_from_kernel_nofault)	\
	X(task_work_add)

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
	X(ftrace_caller)		\
	X(oops_enter)			\
	X(panic)

/* Without CONFIG_KALLSYMS_ALL, the port must find these. */
#define KERNEL_DATA_SYMBOLS(X)		\
	X(text_mutex)			\
	X(kprobe_mutex)			\
	X(ftrace_lock)			\
	X(ftrace_ops_list)		\
	X(module_mutex)			\
	X(modules)

/* Their address is 0 where the kernel lacks them. */
#define KERNEL_OPTIONAL_SYMBOLS(X)	\
	X(__start_xray_instr_map)	\
	X(__stop_xray_instr_map)	\
	X(cgroup_mutex)			\
	X(cpu_hotplug_lock)		\
	X(vpanic)

/* A table of these ends with an empty one. */
struct private_symbol {
	const char *name;
	unsigned long *address;
	bool optional;
};

/*
 * These are applied to the lists above, and to a port's own. @name may be a macro for another
 * kernel's name: it is pasted as it is written, and expanded only to be looked up.
 */
#define DECLARE_SYMBOL(name)	extern unsigned long xtrace_address_of_##name;
#define DEFINE_SYMBOL(name)	unsigned long xtrace_address_of_##name __ro_after_init;
#define REQUIRED_SYMBOL(name)	{ __stringify(name), &xtrace_address_of_##name, false },
#define OPTIONAL_SYMBOL(name)	{ __stringify(name), &xtrace_address_of_##name, true },
#define DATA_SYMBOL(name) \
	{ __stringify(name), &xtrace_address_of_##name, !IS_ENABLED(CONFIG_KALLSYMS_ALL) },

#define DECLARE_FUNCTION(name)	DECLARE_STATIC_CALL(xtrace_##name, name);
#define DEFINE_FUNCTION(name)						\
	static unsigned long xtrace_address_of_##name __initdata;	\
	DEFINE_STATIC_CALL_NULL(xtrace_##name, name);
#define BIND_FUNCTION(name)						\
	__static_call_update(&STATIC_CALL_KEY(xtrace_##name),		\
			     STATIC_CALL_TRAMP_ADDR(xtrace_##name),	\
			     (void *)xtrace_address_of_##name);

#define kernel_call(name)	static_call(xtrace_##name)
#define kernel_address(name)	xtrace_address_of_##name
#define kernel_object(name)	((void *)xtrace_address_of_##name)

#define assert_kernel_lock(name) lockdep_assert_held((struct mutex *)xtrace_address_of_##name)

/* Not all kernels export lockdep_assert_cpus_held(). */
#define assert_cpus_locked()					\
	lockdep_assert(!kernel_address(cpu_hotplug_lock) ||	\
		       lockdep_is_held((struct percpu_rw_semaphore *)	\
				       kernel_address(cpu_hotplug_lock)))

KERNEL_FUNCTIONS(DECLARE_FUNCTION)
KERNEL_SYMBOLS(DECLARE_SYMBOL)
KERNEL_DATA_SYMBOLS(DECLARE_SYMBOL)
KERNEL_OPTIONAL_SYMBOLS(DECLARE_SYMBOL)

int xtrace_symbols_resolve(const struct private_symbol *more);

#endif
