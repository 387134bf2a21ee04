// SPDX-License-Identifier: GPL-2.0
/*
 * The fentry sites, which belong to ftrace.
 *
 * One ftrace_ops has them all, and names xtrace_fentry() as its trampoline. ftrace makes a
 * site call an ops's trampoline while no other ops has that site, and its own list function
 * otherwise. So xtrace keeps nobody out, and is slower only where it has a neighbour.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "compat/kernel.h"
#include "arch/x86/lanes.h"
#include "sled/catalog.h"
#include "sled/entry.h"
#include "sled/pin.h"

/* What xtrace_fentry() does, for a site that has other users too. */
static void shared_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *regs)
{
	u32 id = lanes_find_entry(ip);
	struct function *function = catalog_function(id);

	if (function && !READ_ONCE(function->shared))
		WRITE_ONCE(function->shared, true);
	if (lane_is_open(id))
		xtrace_slow_path(TAG(XTRACE_KIND_ENTRY) | TAG_SHARED | id,
				 ftrace_argument_regs(regs));
	else
		this_cpu_add(xtrace_filtered[READ_ONCE(xtrace_lanes[id])], SHARED_WEIGHT);
}
NOKPROBE_SYMBOL(shared_entry);

/* The list function tests every registered ops for the site. The last in the list is a stub. */
static u64 time_list(unsigned long ip, struct pt_regs *regs)
{
	struct ftrace_ops __rcu **list = kernel_object(ftrace_ops_list);
	u64 before = ktime_get_mono_fast_ns(), start = ktime_get_mono_fast_ns();
	struct ftrace_ops *ops = rcu_dereference_raw(*list);

	for (; rcu_access_pointer(ops->next); ops = rcu_dereference_raw(ops->next))
		kernel_call(ftrace_ops_test)(ops, ip, regs);
	return max_t(s64, ktime_get_mono_fast_ns() - start - (start - before), 1);
}

/*
 * The nanoseconds that sharing its site adds to an entry of @function. Neighbours come and go,
 * so it is measured anew each second. For a caller with interrupts off, which keeps each ops alive.
 */
u32 entry_shared_cost(struct function *function, struct pt_regs *regs)
{
	u8 second = jiffies / HZ;
	u64 cold, warm;

	if (!READ_ONCE(function->list_ns) || READ_ONCE(function->list_timed) != second) {
		cold = time_list(function->entry, regs);
		warm = time_list(function->entry, regs);
		WRITE_ONCE(function->list_ns, min3(cold, warm, (u64)U16_MAX));
		WRITE_ONCE(function->list_timed, second);
	}
	return READ_ONCE(function->list_ns);
}

/* Without FTRACE_OPS_FL_ALLOC_TRAMP, ftrace neither rewrites the trampoline nor frees it. */
static struct ftrace_ops entry_ops = {
	.func = shared_entry,
	.trampoline = (unsigned long)xtrace_fentry,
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
			*next++ = function->entry;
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
		WRITE_ONCE(function->shared, false);
	}
}

/* Attaches every function that is wanted and planned, or none. */
int entries_attach(void)
{
	unsigned int count = count_changes(true);
	int err;

	lockdep_assert_held(&xtrace_mutex);

	if (!count)
		return 0;
	err = change_filter(true, count);
	if (!err && !nr_attached)
		err = pin_register(&entry_ops);
	if (err)
		return err;
	note_changes(true);
	nr_attached += count;
	return 0;
}

static void detach_all(void)
{
	struct function *function;

	if (!pin_unregister(&entry_ops))
		return;
	for_each_function(function)
		function->attached = false;
	nr_attached = 0;
}

/*
 * ftrace must not be left with the address of text that is being freed, so this gets by
 * without memory. It fails only if ftrace has shut down, and then patches nothing more.
 */
void entries_detach(void)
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
	if (entries_attach())
		pr_warn("out of memory: some enabled functions have lost their entries\n");
}

void entries_exit(void)
{
	ftrace_free_filter(&entry_ops);
}
