// SPDX-License-Identifier: GPL-2.0
/*
 * A function's events count only once it has been given a lane, which is after it
 * is wholly patched, and until before it is restored. So the order here is free.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/sched/signal.h>

#include "compat/kernel.h"
#include "arch/x86/stub.h"
#include "sled/catalog.h"
#include "sled/entry.h"
#include "sled/patch.h"
#include "sled/pin.h"
#include "sled/plan.h"

/* How many functions are dealt with before others get a turn at the text. */
#define SLICE 1024

static struct plan plan;
static unsigned int nr_planned;

static void lock_text(void)
{
	mutex_lock(kernel_object(kprobe_mutex));
	mutex_lock(kernel_object(text_mutex));
}

static void unlock_text(void)
{
	sites_commit();
	mutex_unlock(kernel_object(text_mutex));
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
		stub_retire(&function->sites[--function->nr_sites]);
	kfree(function->sites);
	function->sites = NULL;
}

static bool make_stubs(struct function *function)
{
	function->sites = kmemdup(plan.sites, plan.nr_sites * sizeof(*plan.sites), GFP_KERNEL);
	while (function->sites && function->nr_sites < plan.nr_sites &&
	       !stub_create(&function->sites[function->nr_sites], function->id))
		function->nr_sites++;

	if (function->nr_sites == plan.nr_sites)
		return true;
	forget_sites(function);
	return false;
}

static int patch_function(struct function *function, struct xtrace_reason *why)
{
	unsigned int i;

	if (function->entry && lanes_add_entry(function->entry, function->id))
		return refuse(why, -ENOMEM, "out of memory");

	function->hooked = !plan_function(&plan, function) || !make_stubs(function);
	if (function->hooked && !function->entry)
		return refuse(why, -EBUSY, "the sleds of %s cannot be patched; is a kprobe on one?",
			      function->names);

	for (i = 0; i < function->nr_sites; i++)
		site_queue_patch(&function->sites[i]);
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
int patch_add(bool interruptible, struct xtrace_reason *why)
{
	int err;

	lockdep_assert_held(&xtrace_mutex);

	err = pin_watch();
	if (err)
		return ftrace_refused(err, why);

	if (stubs_open()) {
		err = refuse(why, -ENOMEM, "out of memory");
	} else {
		lock_text();
		err = patch_functions(interruptible, why);
		unlock_text();
		stubs_close();
	}
	if (!nr_planned)
		pin_unwatch();
	if (err)
		return err;

	err = entries_attach();
	return err ? ftrace_refused(err, why) : 0;
}

static bool site_is_ours(const struct site *site)
{
	return site_is_intact(site) && !site_is_probed(site);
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
		pin_module();
		return;
	}
	for (i = 0; i < function->nr_sites; i++)
		if (site_is_intact(&function->sites[i]))
			site_queue_restore(&function->sites[i]);
	forget_sites(function);
	function->planned = false;
	nr_planned--;
}

/* Restores what is not wanted, apart from functions that are stuck under a kprobe. */
void patch_remove(void)
{
	struct function *function;
	unsigned int done = 0;

	lockdep_assert_held(&xtrace_mutex);

	if (!nr_planned)
		return;
	entries_detach();

	lock_text();
	for_each_function(function) {
		if (function->planned && !function_is_wanted(function)) {
			restore_function(function);
			pause_after_slice(&done);
		}
	}
	unlock_text();
	if (!nr_planned)
		pin_unwatch();
}

void patch_count(struct patch_totals *totals)
{
	struct function *function;

	*totals = (struct patch_totals){};
	for_each_function(function) {
		totals->enabled += function->selected & BIT(GLOBAL) && !function->object->gone;
		totals->sites += function->nr_sites + function->attached;
		totals->hooked += function->hooked && function_is_patched(function);
		totals->stuck += (function->planned || function->attached) &&
				 !function_is_wanted(function);
	}
}

/* Whether there is a site that could not be restored now. Under kprobe_mutex. */
bool patch_is_held(void)
{
	struct function *function;

	for_each_function(function)
		if (!can_restore(function))
			return true;
	return false;
}

/* Nothing is wanted any more. */
void patch_exit(void)
{
	mutex_lock(&xtrace_mutex);
	/*
	 * It is too late to refuse. This waits for a kprobe that came after rmmod had begun, or
	 * under rmmod --force; and for ever, if it is only now that ftrace is found shut down.
	 */
	for (patch_remove(); nr_planned || pin_is_permanent(); patch_remove()) {
		if (nr_planned)
			pr_warn_once("cannot unload until the kprobes on patched sites are removed\n");
		mutex_unlock(&xtrace_mutex);
		msleep(MSEC_PER_SEC);
		mutex_lock(&xtrace_mutex);
	}
	mutex_unlock(&xtrace_mutex);
	stubs_quiesce();
	pin_exit();
	entries_exit();
}
