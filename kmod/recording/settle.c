// SPDX-License-Identifier: GPL-2.0
/*
 * What has to wait until no task is left in a stub or a trampoline: reusing stubs, ending a
 * function's log, freeing a recording. A task that loops in the kernel can hold that grace
 * period up for as long as it likes, so a worker waits for it, with no lock held.
 */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/wait.h>
#include <linux/workqueue.h>

#include "compat/kernel.h"
#include "arch/x86/stub.h"
#include "recording/route.h"
#include "recording/settle.h"
#include "sled/catalog.h"
#include "sled/patch.h"

struct waiter {
	struct callback_head work;
	u64 ticket;
};

/* Grace periods, counted from 1. */
static u64 begun, done;
static DECLARE_WAIT_QUEUE_HEAD(waiters);

static void settle(struct work_struct *work)
{
	mutex_lock(&xtrace_mutex);
	begun++;
	routes_expire();
	stubs_expire();
	mutex_unlock(&xtrace_mutex);

	stubs_quiesce();

	mutex_lock(&xtrace_mutex);
	stubs_reclaim();
	if (routes_see_off())
		patch_remove();
	if (stubs_are_retired())
		settle_request();
	/* Pairs with settle_is_done(). */
	smp_store_release(&done, begun);
	mutex_unlock(&xtrace_mutex);
	wake_up_all(&waiters);
}

static DECLARE_WORK(settle_work, settle);

u64 settle_request(void)
{
	lockdep_assert_held(&xtrace_mutex);
	queue_work(system_dfl_wq, &settle_work);
	return begun + 1;
}

bool settle_is_done(u64 ticket)
{
	/* Pairs with settle(). */
	return smp_load_acquire(&done) >= ticket;
}

void settle_wait(u64 ticket)
{
	lockdep_assert_not_held(&xtrace_mutex);
	wait_event_idle(waiters, settle_is_done(ticket));
}

/* Its last instructions are safe: unloading waits for a grace period too. */
static void wait_on_return(struct callback_head *work)
{
	struct waiter *waiter = container_of(work, struct waiter, work);

	wait_event_interruptible(waiters, settle_is_done(waiter->ticket));
	kfree(waiter);
	module_put(THIS_MODULE);
}

/* If the task cannot be made to wait, the change is complete a moment after it returns. */
void settle_wait_on_return(u64 ticket)
{
	struct waiter *waiter;

	if (settle_is_done(ticket) || !try_module_get(THIS_MODULE))
		return;
	waiter = kmalloc(sizeof(*waiter), GFP_KERNEL);
	if (waiter) {
		waiter->ticket = ticket;
		init_task_work(&waiter->work, wait_on_return);
		if (!kernel_call(task_work_add)(current, &waiter->work, TWA_RESUME))
			return;
	}
	kfree(waiter);
	module_put(THIS_MODULE);
}

/* Once nothing can ask any more. */
void settle_exit(void)
{
	cancel_work_sync(&settle_work);
}
