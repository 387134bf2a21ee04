// SPDX-License-Identifier: GPL-2.0
/* Return hooks, by the kernel's rethook. */
#include <linux/slab.h>

#include "arch/x86/internal.h"

/* rethook allocates and frees nodes, and so must be given the start of a hook. */
static_assert(offsetof(struct hook, arch.node) == 0);

static struct hook *hook_of(struct rethook_node *node)
{
	return container_of(node, struct hook, arch.node);
}

static void hook_returns(RETHOOK_CALLBACK(node, regs))
{
	xtrace_hook_returned(hook_of(node), container_of(regs, struct arch_regs, saved));
}
NOKPROBE_SYMBOL(hook_returns);

void *xtrace_arch_create_hooks(int count)
{
#ifdef HAVE_RETHOOK_POOL
	struct rethook *pool = kernel_call(rethook_alloc)(NULL, hook_returns, sizeof(struct hook),
							  count);

	return IS_ERR(pool) ? NULL : pool;
#else
	struct rethook *pool = kernel_call(rethook_alloc)(NULL, hook_returns);

	while (pool && count--) {
		struct hook *hook = kzalloc(sizeof(*hook), GFP_KERNEL);

		if (!hook) {
			kernel_call(rethook_free)(pool);
			return NULL;
		}
		kernel_call(rethook_add_node)(pool, &hook->arch.node);
	}
	return pool;
#endif
}

void xtrace_arch_free_hooks(void *pool)
{
	kernel_call(rethook_free)(pool);
}

struct hook *xtrace_arch_set_hook(void *pool, struct arch_regs *regs)
{
	struct rethook_node *node = kernel_call(rethook_try_get)(pool);

	if (!node)
		return NULL;
	kernel_call(rethook_hook)(node, &regs->saved, true);
	return hook_of(node);
}

/* The task's list also has the nodes of kretprobes and fprobes. */
struct hook *xtrace_arch_next_hook(struct task_struct *task, struct hook *hook)
{
	struct llist_node *first = hook ? hook->arch.node.llist.next : task->rethooks.first;
	struct rethook_node *node;

	llist_for_each_entry(node, first, llist)
		if (xtrace_hooks_have_pool(node->rethook))
			return hook_of(node);
	return NULL;
}

bool xtrace_arch_may_have_hooks(struct task_struct *task)
{
	return !llist_empty(&task->rethooks);
}
