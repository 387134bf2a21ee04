// SPDX-License-Identifier: GPL-2.0
/*
 * A function's events are logged only while it has a route, which it gets after it is wholly
 * patched and loses before it is restored. So its sites can be written in any order.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/sched/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "sled/catalog.h"
#include "sled/entry.h"
#include "sled/ftrace.h"
#include "sled/patch.h"
#include "sled/pin.h"
#include "sled/plan.h"

/* The text locks are dropped after this many functions. */
#define SLICE 1024

static struct plan plan;
static unsigned int nr_planned;

static void review_pin(struct work_struct *work);
static DECLARE_DELAYED_WORK(review_work, review_pin);

static void lock_text(void)
{
	mutex_lock(kernel_object(kprobe_mutex));
	cpus_read_lock();
	mutex_lock(kernel_object(text_mutex));
}

static void unlock_text(void)
{
	xtrace_arch_commit_sites();
	mutex_unlock(kernel_object(text_mutex));
	cpus_read_unlock();
	mutex_unlock(kernel_object(kprobe_mutex));
}

static void pause_after_slice(unsigned int *done)
{
	if (++*done % SLICE)
		return;
	unlock_text();
	cond_resched();
	lock_text();
}

static void forget_sites(struct function *function)
{
	while (function->nr_sites)
		xtrace_arch_retire_stub(&function->sites[--function->nr_sites]);
	kfree(function->sites);
	function->sites = NULL;
}

static bool make_stubs(struct function *function)
{
	function->sites = kmemdup(plan.sites, plan.nr_sites * sizeof(*plan.sites), GFP_KERNEL);
	while (function->sites && function->nr_sites < plan.nr_sites &&
	       !xtrace_arch_create_stub(&function->sites[function->nr_sites], function->tracee.id))
		function->nr_sites++;

	if (function->nr_sites == plan.nr_sites)
		return true;
	forget_sites(function);
	return false;
}

static int patch_function(struct function *function, struct xtrace_reason *why)
{
	unsigned int i;

	if (function->tracee.entry &&
	    arch_add_entry(function->text.start, function->tracee.entry, function->tracee.id))
		return refuse(why, -ENOMEM, "out of memory");

	function->tracee.hooked = !xtrace_plan_function(&plan, function) || !make_stubs(function);
	if (function->tracee.hooked && !function->tracee.entry)
		return refuse(why, -EBUSY, "the sleds of %s cannot be patched; is a kprobe on one?",
			      function->tracee.names);

	for (i = 0; i < function->nr_sites; i++)
		xtrace_arch_queue_patch(&function->sites[i]);
	function->planned = true;
	nr_planned++;
	return 0;
}

static int patch_functions(bool interruptible, struct xtrace_reason *why)
{
	struct function *function;
	unsigned int done = 0;
	int err;

	for_each_function(function) {
		if (function->planned || !function_is_wanted(function))
			continue;
		if (interruptible && signal_pending(current))
			return refuse(why, -EINTR, "interrupted");
		err = patch_function(function, why);
		if (err)
			return err;
		pause_after_slice(&done);
	}
	return 0;
}

static int ftrace_refused(int err, struct xtrace_reason *why)
{
	if (err == -ENODEV)
		return refuse(why, err, "ftrace has shut down after an error, until a reboot");
	return refuse(why, err, "ftrace refuses with %pe; is the sysctl kernel.ftrace_enabled 0?",
		      ERR_PTR(err));
}

/* Patches what is wanted. After an error, some of it is patched. */
int xtrace_patch_add(bool interruptible, struct xtrace_reason *why)
{
	int err;

	lockdep_assert_held(&xtrace_mutex);

	err = xtrace_pin_follow_kprobes(&review_work);
	if (err)
		return ftrace_refused(err, why);

	if (xtrace_stubs_open()) {
		err = refuse(why, -ENOMEM, "out of memory");
	} else {
		lock_text();
		err = patch_functions(interruptible, why);
		unlock_text();
		xtrace_stubs_close();
	}
	if (!nr_planned)
		xtrace_pin_unfollow_kprobes();
	if (err)
		return err;

	err = xtrace_entries_attach();
	return err ? ftrace_refused(err, why) : 0;
}

static bool site_is_ours(const struct site *site)
{
	return xtrace_arch_site_is_intact(site) && !xtrace_arch_site_has_kprobe(site);
}

static bool can_restore(const struct function *function)
{
	unsigned int i;

	for (i = 0; i < function->nr_sites; i++)
		if (!site_is_ours(&function->sites[i]))
			return false;
	return true;
}

/* All of it or none, so that a stuck function can be enabled again as it is. */
static void restore_function(struct function *function)
{
	unsigned int i;

	if (!function->object->gone && !can_restore(function)) {
		xtrace_pin_module();
		return;
	}
	for (i = 0; i < function->nr_sites; i++)
		if (xtrace_arch_site_is_intact(&function->sites[i]))
			xtrace_arch_queue_restore(&function->sites[i]);
	forget_sites(function);
	function->planned = false;
	nr_planned--;
}

/* Restores what is not wanted, apart from functions that are stuck under a kprobe. */
void xtrace_patch_remove(void)
{
	struct function *function;
	unsigned int done = 0;

	lockdep_assert_held(&xtrace_mutex);

	if (!nr_planned)
		return;
	xtrace_entries_detach();

	lock_text();
	for_each_function(function) {
		if (function->planned && !function_is_wanted(function)) {
			restore_function(function);
			pause_after_slice(&done);
		}
	}
	unlock_text();
	if (!nr_planned)
		xtrace_pin_unfollow_kprobes();
}

void xtrace_patch_count(struct patch_totals *totals)
{
	struct function *function;

	*totals = (struct patch_totals){};
	for_each_function(function) {
		totals->sites += function->nr_sites + function->attached;
		totals->hooked += function->tracee.hooked && function_is_patched(function);
		totals->stuck += (function->planned || function->attached) &&
				 !function_is_wanted(function);
	}
}

static bool any_is_stuck(void)
{
	struct function *function;

	for_each_function(function)
		if (!can_restore(function))
			return true;
	return false;
}

/* After a kprobe has come or gone: restores what it can, and unpins if no site has a kprobe. */
static void review_pin(struct work_struct *work)
{
	mutex_lock(&xtrace_mutex);
	xtrace_patch_remove();
	mutex_lock(kernel_object(kprobe_mutex));
	if (!any_is_stuck())
		xtrace_pin_release();
	mutex_unlock(kernel_object(kprobe_mutex));
	/* This may have run before the kprobe had gone. */
	xtrace_pin_review(HZ);
	mutex_unlock(&xtrace_mutex);
}

void xtrace_patch_flush(void)
{
	lockdep_assert_not_held(&xtrace_mutex);
	flush_delayed_work(&review_work);
}

static void do_nothing(struct work_struct *work)
{
}

/*
 * Waits until no task is in a stub or a trampoline that it entered before the call.
 *
 * Tasks RCU ignores the idle tasks, so each CPU is made to schedule first. That is what
 * synchronize_rcu_tasks_rude() once did, but newer kernels can leave it empty.
 */
void xtrace_patch_quiesce(void)
{
	lockdep_assert_not_held(&xtrace_mutex);
	while (kernel_call(schedule_on_each_cpu)(do_nothing))
		memalloc_retry_wait(GFP_KERNEL);
	synchronize_rcu_tasks();
}

/* Nothing is wanted any more. */
void xtrace_patch_exit(void)
{
	mutex_lock(&xtrace_mutex);
	/*
	 * It is too late to refuse. This waits for a kprobe that came after rmmod had begun, or
	 * under rmmod --force; and for ever, if it is only now that ftrace is found shut down.
	 */
	for (xtrace_patch_remove(); nr_planned || xtrace_ftrace_is_stuck(); xtrace_patch_remove()) {
		if (nr_planned)
			pr_warn_once("cannot unload until the kprobes on patched sites are removed\n");
		mutex_unlock(&xtrace_mutex);
		msleep(MSEC_PER_SEC);
		mutex_lock(&xtrace_mutex);
	}
	mutex_unlock(&xtrace_mutex);
	xtrace_patch_quiesce();
	cancel_delayed_work_sync(&review_work);
	xtrace_pin_exit();
	xtrace_entries_exit();
}
