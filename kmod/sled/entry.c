// SPDX-License-Identifier: GPL-2.0
/*
 * The fentry sites, which belong to ftrace.
 *
 * One ftrace_ops has them all, and names the port's code as its trampoline. ftrace makes a
 * site call an ops's trampoline while no other ops has that site, and its own list function
 * otherwise. So xtrace keeps nobody out, and is slower only where it has a neighbour.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/slab.h>

#include "log/log.h"
#include "sled/catalog.h"
#include "sled/entry.h"
#include "sled/ftrace.h"

/* Without FTRACE_OPS_FL_ALLOC_TRAMP, ftrace neither rewrites the trampoline nor frees it. */
static struct ftrace_ops entry_ops = {
	.func = xtrace_shared_entry,
};

/* The ops is registered only while this is not 0: to ftrace, an empty filter is everything. */
static unsigned int nr_attached;

static bool needs_entry(const struct function *function)
{
	return function->planned && function_is_wanted(function) && !function_uses_sleds(function);
}

static bool is_to_become(const struct function *function, bool attached)
{
	return function->attached != attached && needs_entry(function) == attached;
}

static unsigned int count_changes(bool attach)
{
	struct function *function;
	unsigned int count = 0;

	for_each_function(function)
		count += is_to_become(function, attach);
	return count;
}

/* Adds to the filter, or takes out of it, the @count functions that count_changes() found. */
static int change_filter(bool attach, unsigned int count)
{
	unsigned long *sites = kvmalloc_array(count, sizeof(*sites), GFP_KERNEL), *next = sites;
	struct function *function;
	int err;

	if (!sites)
		return -ENOMEM;
	for_each_function(function)
		if (is_to_become(function, attach))
			*next++ = function->tracee.entry;
	err = ftrace_set_filter_ips(&entry_ops, sites, count, !attach, !nr_attached);
	kvfree(sites);
	return err;
}

static void note_changes(bool attach)
{
	struct function *function;

	for_each_function(function) {
		if (!is_to_become(function, attach))
			continue;
		function->attached = attach;
		WRITE_ONCE(function->tracee.shared, false);
	}
}

/* Attaches every function that is wanted and planned, or none. */
int xtrace_entries_attach(void)
{
	unsigned int count = count_changes(true);
	int err;

	lockdep_assert_held(&xtrace_mutex);

	if (!count)
		return 0;
	err = change_filter(true, count);
	if (!err && !nr_attached) {
		entry_ops.trampoline = xtrace_arch_entry_trampoline();
		err = xtrace_ftrace_register(&entry_ops);
	}
	if (err)
		return err;
	note_changes(true);
	nr_attached += count;
	return 0;
}

static void detach_all(void)
{
	struct function *function;

	if (!xtrace_ftrace_unregister(&entry_ops))
		return;
	for_each_function(function)
		function->attached = false;
	nr_attached = 0;
}

/*
 * ftrace must not be left with the address of text that is being freed, so this works even
 * without memory. It fails only if ftrace has shut down, and then patches nothing more.
 */
void xtrace_entries_detach(void)
{
	unsigned int count = count_changes(false);

	lockdep_assert_held(&xtrace_mutex);

	if (!count)
		return;
	if (count < nr_attached && !change_filter(false, count)) {
		note_changes(false);
		nr_attached -= count;
		return;
	}

	/* If some are still wanted, their calls until they are attached again are incomplete. */
	detach_all();
	if (xtrace_entries_attach())
		pr_warn("out of memory: some enabled functions have lost their entries\n");
}

void xtrace_entries_exit(void)
{
	ftrace_free_filter(&entry_ops);
}
