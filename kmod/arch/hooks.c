// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/mm.h>

#include "arch/arch.h"

#define FIRST_POOL_SIZE	4096
#define MAX_POOLS	10
#define NMI_POOL_SIZE	256

/*
 * A task holds its hooks for as long as it sleeps, even beyond its recording, so their number
 * has no bound. The newest pool is a reserve. Taking a hook from it queues work that adds
 * another pool, which doubles the total.
 */
static void *pools[MAX_POOLS];
static unsigned int nr_pools, pools_wanted;

/* An NMI must not take from a pool that the code beneath it is returning a hook to. */
static void *nmi_pool __ro_after_init;

static bool add_pool(void)
{
	unsigned long count = FIRST_POOL_SIZE << (nr_pools ? nr_pools - 1 : 0);
	unsigned long size = count * (sizeof(struct hook) + num_possible_cpus() * sizeof(void *));

	if (nr_pools == MAX_POOLS || size / PAGE_SIZE > si_mem_available() / 4)
		return false;
	pools[nr_pools] = xtrace_arch_create_hooks(count);
	if (!pools[nr_pools])
		return false;
	/* Pairs with set_from_pools(). */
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

static struct hook *set_from_pools(struct arch_regs *regs)
{
	/* Pairs with add_pool(). */
	unsigned int reserve = smp_load_acquire(&nr_pools) - 1, i;
	struct hook *hook;

	for (i = reserve; i--;) {
		hook = xtrace_arch_set_hook(pools[i], regs);
		if (hook)
			return hook;
	}
	if (READ_ONCE(pools_wanted) < reserve + 2) {
		WRITE_ONCE(pools_wanted, reserve + 2);
		irq_work_queue(&grow_irq_work);
	}
	return xtrace_arch_set_hook(pools[reserve], regs);
}

struct hook *xtrace_hook_set(struct arch_regs *regs)
{
	lockdep_assert_once(irqs_disabled());

	/* A breakpoint's handler can count as an NMI, so a real one can interrupt a user of nmi_pool. */
	if (!rcu_is_watching() || nmi_count() > NMI_OFFSET || !arch_can_hook())
		return NULL;
	return in_nmi() ? xtrace_arch_set_hook(nmi_pool, regs) : set_from_pools(regs);
}

bool xtrace_hooks_have_pool(const void *pool)
{
	unsigned int i;

	for (i = 0; i < MAX_POOLS; i++)
		if (pool == READ_ONCE(pools[i]))
			return true;
	return false;
}

int __init xtrace_hooks_init(void)
{
	nmi_pool = xtrace_arch_create_hooks(NMI_POOL_SIZE);
	if (!nmi_pool)
		return -ENOMEM;
	while (nr_pools < 2) {
		if (!add_pool()) {
			xtrace_hooks_exit();
			return -ENOMEM;
		}
	}
	return 0;
}

/* Hooks that are still set return through the kernel alone, which then frees them. */
void xtrace_hooks_exit(void)
{
	irq_work_sync(&grow_irq_work);
	cancel_work_sync(&grow_work);
	while (nr_pools)
		xtrace_arch_free_hooks(pools[--nr_pools]);
	xtrace_arch_free_hooks(nmi_pool);
	synchronize_rcu();
}
