// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/mm.h>

#include "compat/kernel.h"
#include "recording/hook.h"
#include "recording/log.h"

#define FIRST_POOL_SIZE	4096
#define MAX_POOLS	10
#define NMI_POOL_SIZE	256

/*
 * A task holds its hooks for as long as it sleeps, even beyond its recording. So the newest
 * pool is a reserve, and to take from it is to ask for another, as large as all before it.
 */
static struct rethook *pools[MAX_POOLS];
static unsigned int nr_pools, pools_wanted;

/* NMIs have a pool of their own, because one that is being refilled is not safe to take from. */
static struct rethook *nmi_pool __ro_after_init;

static void hook_returns(RETHOOK_CALLBACK(node, regs))
{
	struct hook *hook = container_of(node, struct hook, node);
	struct recording *recording;
	struct writer writer;

	if (!writer_begin(&writer))
		return;
	recording = READ_ONCE(recordings[hook->lane]);
	if (recording && recording->info.id == hook->recording)
		log_return(&writer, recording, hook, regs);
	hook->under = false;
	writer_end(&writer);
}
NOKPROBE_SYMBOL(hook_returns);

static bool add_pool(void)
{
	unsigned long count = FIRST_POOL_SIZE << (nr_pools ? nr_pools - 1 : 0);
	unsigned long size = count * (sizeof(struct hook) + num_possible_cpus() * sizeof(void *));

	if (nr_pools == MAX_POOLS || size / PAGE_SIZE > si_mem_available() / 4)
		return false;
	pools[nr_pools] = rethook_create(hook_returns, sizeof(struct hook), count);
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

/* Replaces the return address on top of the stack of @regs. Returns NULL if it cannot. */
struct hook *hook_return(const struct recording *recording, u32 function, struct pt_regs *regs)
{
	struct rethook_node *node;
	struct hook *hook;

	/* An int3 counts as an NMI, so one of these can interrupt another that is using the pool. */
	if (!rcu_is_watching() || nmi_count() > NMI_OFFSET)
		return NULL;
	node = in_nmi() ? kernel_call(rethook_try_get)(nmi_pool) : take_node();
	if (!node)
		return NULL;

	hook = container_of(node, struct hook, node);
	hook->recording = recording->info.id;
	hook->lane = recording->lane;
	hook->function = function;
	hook->frame = regs_frame(regs);
	hook->at_entry = false;
	hook->under = false;
	kernel_call(rethook_hook)(node, regs, true);
	return hook;
}

static bool is_ours(const struct rethook_node *node)
{
	unsigned int i;

	for (i = 0; i < MAX_POOLS; i++)
		if (node->rethook == READ_ONCE(pools[i]))
			return true;
	return false;
}

/* @task is the current one, or is not running. */
bool hook_is_under(struct task_struct *task, const struct recording *recording)
{
	struct rethook_node *node;

	llist_for_each_entry(node, task->rethooks.first, llist) {
		const struct hook *hook = container_of(node, struct hook, node);

		if (is_ours(node) && hook->under && hook->recording == recording->info.id)
			return true;
	}
	return false;
}

int __init hooks_init(void)
{
	nmi_pool = rethook_create(hook_returns, sizeof(struct hook), NMI_POOL_SIZE);
	if (!nmi_pool)
		return -ENOMEM;
	while (nr_pools < 2) {
		if (!add_pool()) {
			hooks_exit();
			return -ENOMEM;
		}
	}
	return 0;
}

/* Hooks that are still set return through the kernel alone, which then frees them. */
void hooks_exit(void)
{
	irq_work_sync(&grow_irq_work);
	cancel_work_sync(&grow_work);
	while (nr_pools)
		kernel_call(rethook_free)(pools[--nr_pools]);
	kernel_call(rethook_free)(nmi_pool);
	synchronize_rcu();
}
