// SPDX-License-Identifier: GPL-2.0
/*
 * Return hooks for a port whose kernel has no rethook. A pool is a kretprobe that is never armed,
 * and a hook is the data of one of its instances. So the kernel's unwinders see through a hook,
 * and the kernel frees those that outlive the module.
 */
#include <linux/kprobes.h>
#include <linux/slab.h>

#include "internal.h"

static struct hook *hook_of(struct kretprobe_instance *instance)
{
	return (struct hook *)instance->data;
}

static struct kretprobe_instance *instance_of(struct hook *hook)
{
	return (void *)hook - offsetof(struct kretprobe_instance, data);
}

static int hook_returns(struct kretprobe_instance *instance, struct pt_regs *trap)
{
	struct arch_regs regs;

	arch_regs_after_return(&regs, trap);
	xtrace_hook_returned(hook_of(instance), &regs);
	return 0;
}
NOKPROBE_SYMBOL(hook_returns);

void *xtrace_arch_create_hooks(int count)
{
	struct kretprobe *pool = kzalloc(sizeof(*pool), GFP_KERNEL);

	if (!pool)
		return NULL;
	pool->kp.addr = (kprobe_opcode_t *)xtrace_hook_anchor;
	pool->kp.flags = KPROBE_FLAG_DISABLED;
	pool->handler = hook_returns;
	pool->data_size = sizeof(struct hook);
	pool->maxactive = count;
	if (!register_kretprobe(pool))
		return pool;
	kfree(pool);
	return NULL;
}

void xtrace_arch_free_hooks(void *pool)
{
	unregister_kretprobe(pool);
	kfree(pool);
}

struct hook *xtrace_arch_set_hook(void *pool, struct arch_regs *regs)
{
	struct kretprobe_instance *instance = objpool_pop(&((struct kretprobe *)pool)->rph->pool);

	if (!instance)
		return NULL;
	arch_divert_return(instance, regs);
	/* An NMI that unwinds the stack finds the instance whole. */
	instance->llist.next = current->kretprobe_instances.first;
	barrier();
	WRITE_ONCE(current->kretprobe_instances.first, &instance->llist);
	return hook_of(instance);
}

/* The task's list also has the instances of other kretprobes. */
struct hook *xtrace_arch_next_hook(struct task_struct *task, struct hook *hook)
{
	struct llist_node *first = hook ? instance_of(hook)->llist.next :
					  task->kretprobe_instances.first;
	struct kretprobe_instance *instance;

	llist_for_each_entry(instance, first, llist) {
		const struct kretprobe *pool = rcu_access_pointer(instance->rph->rp);

		if (pool && xtrace_hooks_have_pool(pool))
			return hook_of(instance);
	}
	return NULL;
}

bool xtrace_arch_may_have_hooks(struct task_struct *task)
{
	return !llist_empty(&task->kretprobe_instances);
}
