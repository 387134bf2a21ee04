/* SPDX-License-Identifier: GPL-2.0 */
/* One interface over the kernels that xtrace builds for; probe/kernel tells them apart. */
#ifndef XTRACE_COMPAT_KERNEL_H
#define XTRACE_COMPAT_KERNEL_H

#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "compat/symbols.h"

#if !defined(CONFIG_X86_64) || !defined(CONFIG_SMP)
#error "xtrace needs an x86-64 kernel with CONFIG_SMP"
#endif
#ifndef CONFIG_DYNAMIC_FTRACE_WITH_ARGS
#error "xtrace needs a kernel with CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE"
#endif
#if !defined(CONFIG_KPROBES) || !defined(CONFIG_RETHOOK)
#error "xtrace needs a kernel with CONFIG_KPROBES"
#endif
#if defined(CONFIG_CFI_CLANG) || defined(CONFIG_CFI)
#error "xtrace does not support CONFIG_CFI_CLANG: FineIBT needs a register that its stubs use"
#endif
#ifndef CONFIG_KALLSYMS_ALL
#error "xtrace needs a kernel with CONFIG_KALLSYMS_ALL"
#endif
#ifndef CONFIG_GLOB
#error "xtrace needs a kernel with CONFIG_GLOB"
#endif

#ifndef HAVE_SYSTEM_DFL_WQ
#define system_dfl_wq system_unbound_wq
#endif

/* Under ftrace_lock. */
#define for_each_ftrace_site(iterator)					\
	for (iterator = kernel_call(ftrace_rec_iter_start)(); iterator;	\
	     iterator = kernel_call(ftrace_rec_iter_next)(iterator))

/* Only arguments and the stack pointer are valid. A compile probe asserts the layout. */
static inline struct pt_regs *ftrace_argument_regs(struct ftrace_regs *regs)
{
	return (struct pt_regs *)regs;
}

/* The parameters of a rethook's handler. */
#ifdef HAVE_RETHOOK_ADDRESS
#define RETHOOK_CALLBACK(node, regs) \
	struct rethook_node *node, void *data, unsigned long address, struct pt_regs *regs
#else
#define RETHOOK_CALLBACK(node, regs) struct rethook_node *node, void *data, struct pt_regs *regs
#endif

/* Returns a rethook with @count nodes of @size bytes, or NULL. */
static inline struct rethook *rethook_create(rethook_handler_t handler, int size, int count)
{
#ifdef HAVE_RETHOOK_POOL
	struct rethook *rethook = kernel_call(rethook_alloc)(NULL, handler, size, count);

	return IS_ERR(rethook) ? NULL : rethook;
#else
	struct rethook *rethook = kernel_call(rethook_alloc)(NULL, handler);

	while (rethook && count--) {
		struct rethook_node *node = kzalloc(size, GFP_KERNEL);

		if (!node) {
			kernel_call(rethook_free)(rethook);
			return NULL;
		}
		kernel_call(rethook_add_node)(rethook, node);
	}
	return rethook;
#endif
}

#ifdef HAVE_MODULE_MEMORY
#define module_text_base(mod, init) ((mod)->mem[(init) ? MOD_INIT_TEXT : MOD_TEXT].base)
#define module_text_size(mod, init) ((mod)->mem[(init) ? MOD_INIT_TEXT : MOD_TEXT].size)
#else
#define module_text_base(mod, init) (((init) ? &(mod)->init_layout : &(mod)->core_layout)->base)
#define module_text_size(mod, init) \
	(((init) ? &(mod)->init_layout : &(mod)->core_layout)->text_size)
#endif

#ifndef HAVE_VM_FLAGS_CLEAR
static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags &= ~flags;
}
#endif

#endif
