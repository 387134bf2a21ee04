// SPDX-License-Identifier: GPL-2.0
/*
 * What has to wait until no task is left in a stub or a trampoline: reusing stubs, turning a
 * probe off, freeing a recording. A task that loops in the kernel can hold that grace
 * period up for as long as it likes, so a worker waits for it, with no lock held.
 */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/wait.h>

#include "compat/workqueue.h"
#include "select/route.h"
#include "select/settle.h"
#include "sled/catalog.h"
#include "sled/patch.h"

struct waiter {
	struct callback_head work;
	u64 ticket;
};

/* Grace periods, counted from 1. */
static u64 begun;
static atomic64_t done;
static DECLARE_WAIT_QUEUE_HEAD(waiters);

static void settle(struct work_struct *work)
{
	mutex_lock(&xtrace_mutex);
	begun++;
	xtrace_routes_expire();
	xtrace_stubs_expire();
	mutex_unlock(&xtrace_mutex);

	xtrace_patch_quiesce();

	mutex_lock(&xtrace_mutex);
	xtrace_stubs_reclaim();
	if (xtrace_routes_close())
		xtrace_patch_remove();
	if (xtrace_stubs_are_retired())
		xtrace_settle_request();
	/* Pairs with xtrace_settle_is_done(). */
	atomic64_set_release(&done, begun);
	mutex_unlock(&xtrace_mutex);
	wake_up_all(&waiters);
}

static DECLARE_WORK(settle_work, settle);

u64 xtrace_settle_request(void)
{
	lockdep_assert_held(&xtrace_mutex);
	queue_work(system_dfl_wq, &settle_work);
	return begun + 1;
}

bool xtrace_settle_is_done(u64 ticket)
{
	/* Pairs with settle(). */
	return atomic64_read_acquire(&done) >= ticket;
}

void xtrace_settle_wait(u64 ticket)
{
	lockdep_assert_not_held(&xtrace_mutex);
	wait_event_idle(waiters, xtrace_settle_is_done(ticket));
}

/* The code after module_put() is safe, because unloading waits for a grace period too. */
static void wait_on_return(struct callback_head *work)
{
	struct waiter *waiter = container_of(work, struct waiter, work);

	wait_event_interruptible(waiters, xtrace_settle_is_done(waiter->ticket));
	kfree(waiter);
	module_put(THIS_MODULE);
}

/* If this fails, the task does not wait, and the change completes just after it returns. */
void xtrace_settle_wait_on_return(u64 ticket)
{
	struct waiter *waiter;

	if (xtrace_settle_is_done(ticket) || !try_module_get(THIS_MODULE))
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
void xtrace_settle_exit(void)
{
	cancel_work_sync(&settle_work);
}
