// SPDX-License-Identifier: GPL-2.0
/* Return hooks, by the kernel's rethook. */
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "arch/x86/internal.h"

/* rethook allocates and frees nodes, and so must be given the start of a hook. */
static_assert(offsetof(struct hook, arch.node) == 0);

#define FIRST_POOL_SIZE	4096
#define MAX_POOLS	10
#define NMI_POOL_SIZE	256

/*
 * A task holds its hooks for as long as it sleeps, even beyond its recording, so their number
 * has no bound. The newest pool is a reserve. Taking a node from it queues work that adds
 * another pool, which doubles the total.
 */
static struct rethook *pools[MAX_POOLS];
static unsigned int nr_pools, pools_wanted;

/* An NMI must not take from a pool that the code beneath it is returning a node to. */
static struct rethook *nmi_pool __ro_after_init;

static struct hook *hook_of(struct rethook_node *node)
{
	return container_of(node, struct hook, arch.node);
}

static void hook_returns(RETHOOK_CALLBACK(node, regs))
{
	xtrace_hook_returned(hook_of(node), regs);
}
NOKPROBE_SYMBOL(hook_returns);

/* Returns NULL for want of memory. */
static struct rethook *create_pool(int count)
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

static bool add_pool(void)
{
	unsigned long count = FIRST_POOL_SIZE << (nr_pools ? nr_pools - 1 : 0);
	unsigned long size = count * (sizeof(struct hook) + num_possible_cpus() * sizeof(void *));

	if (nr_pools == MAX_POOLS || size / PAGE_SIZE > si_mem_available() / 4)
		return false;
	pools[nr_pools] = create_pool(count);
	if (!pools[nr_pools])
		return false;
	/* Pairs with take_node(). */
	smp_store_release(&nr_pools, nr_pools + 1);
	return true;
}

static void grow(struct work_struct *work)
{
	/* After a failure, the next hook from the reserve asks again. */
	if (nr_pools < READ_ONCE(pools_wanted) && !add_pool() && nr_pools < MAX_POOLS) {
		msleep(MSEC_PER_SEC);
		WRITE_ONCE(pools_wanted, nr_pools);
	}
}

static DECLARE_WORK(grow_work, grow);

static void queue_growth(struct irq_work *work)
{
	queue_work(system_highpri_wq, &grow_work);
}

static DEFINE_IRQ_WORK(grow_irq_work, queue_growth);

static struct rethook_node *take_node(void)
{
	/* Pairs with add_pool(). */
	unsigned int reserve = smp_load_acquire(&nr_pools) - 1, i;
	struct rethook_node *node;

	for (i = reserve; i--;) {
		node = kernel_call(rethook_try_get)(pools[i]);
		if (node)
			return node;
	}
	if (READ_ONCE(pools_wanted) < reserve + 2) {
		WRITE_ONCE(pools_wanted, reserve + 2);
		irq_work_queue(&grow_irq_work);
	}
	return kernel_call(rethook_try_get)(pools[reserve]);
}

struct hook *xtrace_arch_hook_return(struct pt_regs *regs)
{
	struct rethook_node *node;

	lockdep_assert_once(irqs_disabled());

	/* An int3 handler counts as an NMI, so a real one can interrupt a user of nmi_pool. */
	if (!rcu_is_watching() || nmi_count() > NMI_OFFSET)
		return NULL;
	node = in_nmi() ? kernel_call(rethook_try_get)(nmi_pool) : take_node();
	if (!node)
		return NULL;
	kernel_call(rethook_hook)(node, regs, true);
	return hook_of(node);
}

static bool is_ours(const struct rethook_node *node)
{
	unsigned int i;

	for (i = 0; i < MAX_POOLS; i++)
		if (node->rethook == READ_ONCE(pools[i]))
			return true;
	return false;
}

/* The task's list also has the nodes of kretprobes and fprobes. */
struct hook *xtrace_arch_next_hook(struct task_struct *task, struct hook *hook)
{
	struct llist_node *first = hook ? hook->arch.node.llist.next : task->rethooks.first;
	struct rethook_node *node;

	llist_for_each_entry(node, first, llist)
		if (is_ours(node))
			return hook_of(node);
	return NULL;
}

bool xtrace_arch_may_have_hooks(struct task_struct *task)
{
	return !llist_empty(&task->rethooks);
}

int __init xtrace_x86_hooks_init(void)
{
	nmi_pool = create_pool(NMI_POOL_SIZE);
	if (!nmi_pool)
		return -ENOMEM;
	while (nr_pools < 2) {
		if (!add_pool()) {
			xtrace_x86_hooks_exit();
			return -ENOMEM;
		}
	}
	return 0;
}

/* Hooks that are still set return through the kernel alone, which then frees them. */
void xtrace_x86_hooks_exit(void)
{
	irq_work_sync(&grow_irq_work);
	cancel_work_sync(&grow_work);
	while (nr_pools)
		kernel_call(rethook_free)(pools[--nr_pools]);
	kernel_call(rethook_free)(nmi_pool);
	synchronize_rcu();
}
