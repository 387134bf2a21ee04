// SPDX-License-Identifier: GPL-2.0
/*
 * The fentry sites, which belong to ftrace.
 *
 * One ftrace_ops has all of a group, and names the port's code as its trampoline. ftrace makes a
 * site call an ops's trampoline while no other ops has that site, and its own list function
 * otherwise. So xtrace keeps nobody out, and is slower only where it has a neighbour.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/slab.h>

#include "log/log.h"
#include "sled/catalog.h"
#include "sled/entry.h"
#include "sled/ftrace.h"

struct group {
	/* Without FTRACE_OPS_FL_ALLOC_TRAMP, ftrace neither rewrites its trampoline nor frees it. */
	struct ftrace_ops ops;
	/* The ops is registered only while this is not 0: to ftrace, an empty filter is everything. */
	unsigned int nr_attached;
};

static struct group groups[ARCH_ENTRY_GROUPS] = {
	[0 ... ARCH_ENTRY_GROUPS - 1].ops.func = xtrace_shared_entry,
};

#define for_each_group(group) for (group = groups; group < groups + ARCH_ENTRY_GROUPS; group++)

static bool is_in(const struct function *function, const struct group *group)
{
	return group == &groups[arch_entry_group(function->object->module)];
}

static bool needs_entry(const struct function *function)
{
	return function->planned && function_is_wanted(function) && !function_uses_sleds(function);
}

static bool is_to_become(const struct function *function, const struct group *group, bool attached)
{
	return function->attached != attached && needs_entry(function) == attached &&
	       is_in(function, group);
}

static unsigned int count_changes(const struct group *group, bool attach)
{
	struct function *function;
	unsigned int count = 0;

	for_each_function(function)
		count += is_to_become(function, group, attach);
	return count;
}

/* Adds to the filter, or takes out of it, the @count functions that count_changes() found. */
static int change_filter(struct group *group, bool attach, unsigned int count)
{
	unsigned long *sites = kvmalloc_array(count, sizeof(*sites), GFP_KERNEL), *next = sites;
	struct function *function;
	int err;

	if (!sites)
		return -ENOMEM;
	for_each_function(function)
		if (is_to_become(function, group, attach))
			*next++ = function->tracee.entry;
	err = ftrace_set_filter_ips(&group->ops, sites, count, !attach, !group->nr_attached);
	kvfree(sites);
	return err;
}

static void note_changes(const struct group *group, bool attach)
{
	struct function *function;

	for_each_function(function) {
		if (!is_to_become(function, group, attach))
			continue;
		function->attached = attach;
		WRITE_ONCE(function->tracee.shared, false);
	}
}

static int attach_group(struct group *group)
{
	unsigned int count = count_changes(group, true);
	int err;

	if (!count)
		return 0;
	err = change_filter(group, true, count);
	if (!err && !group->nr_attached) {
		xtrace_arch_prepare_entries(&group->ops, group - groups);
		err = xtrace_ftrace_register(&group->ops);
	}
	if (err)
		return err;
	/* P4: ftrace may leave a CPU with the old instruction, and a route must not come first. */
	kick_all_cpus_sync();
	note_changes(group, true);
	group->nr_attached += count;
	return 0;
}

/* Attaches every function that is wanted and planned. After an error, some are attached. */
int xtrace_entries_attach(void)
{
	struct group *group;
	int err = 0;

	lockdep_assert_held(&xtrace_mutex);
	for_each_group(group)
		if (!err)
			err = attach_group(group);
	return err;
}

static void detach_all(struct group *group)
{
	struct function *function;

	if (!xtrace_ftrace_unregister(&group->ops))
		return;
	for_each_function(function)
		if (is_in(function, group))
			function->attached = false;
	group->nr_attached = 0;
}

static void detach_group(struct group *group)
{
	unsigned int count = count_changes(group, false);

	if (!count)
		return;
	if (count < group->nr_attached && !change_filter(group, false, count)) {
		note_changes(group, false);
		group->nr_attached -= count;
		return;
	}

	/* If some are still wanted, their calls until they are attached again are incomplete. */
	detach_all(group);
	if (attach_group(group))
		pr_warn("out of memory: some enabled functions have lost their entries\n");
}

/*
 * ftrace must not be left with the address of text that is being freed, so this works even
 * without memory. It fails only if ftrace has shut down, and then patches nothing more.
 */
void xtrace_entries_detach(void)
{
	struct group *group;

	lockdep_assert_held(&xtrace_mutex);
	for_each_group(group)
		detach_group(group);
}

void xtrace_entries_exit(void)
{
	struct group *group;

	for_each_group(group)
		ftrace_free_filter(&group->ops);
}
