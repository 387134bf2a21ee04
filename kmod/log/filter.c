// SPDX-License-Identifier: GPL-2.0
#include <linux/cgroup.h>
#include <linux/sched/signal.h>

#include "log/filter.h"
#include "ring/ring.h"

/*
 * The bit of a process that has exited stays set, so it is cleared when the id is reused. But
 * while xtrace_filter_adopt() runs, it may have set the child's bit before the parent's.
 */
void xtrace_filter_fork(struct filter *filter, struct task_struct *parent,
			struct task_struct *child)
{
	/* Pairs with xtrace_filter_adopt(). */
	bool adopted = smp_load_acquire(&filter->adopted);

	assert_writer();
	if (!filter->processes || !thread_group_leader(child))
		return;
	if (test_bit(parent->tgid, filter->processes))
		set_bit(child->tgid, filter->processes);
	else if (adopted)
		clear_bit(child->tgid, filter->processes);
}

void xtrace_filter_exec(struct filter *filter, struct task_struct *task)
{
	assert_writer();
	if (filter->awaits_exec && task_tgid(task) == filter->roots[0])
		set_bit(task->tgid, filter->processes);
}

bool xtrace_filter_passes(const struct filter *filter, struct task_struct *task)
{
	struct cgroup *cgroup = READ_ONCE(filter->cgroup);
	struct pid *process = task_tgid(task);

	assert_writer();
	if (process && (process == filter->readers[0] || process == READ_ONCE(filter->readers[1])))
		return false;
	if (filter->processes && !test_bit(task->tgid, filter->processes))
		return false;
	return !cgroup || task_under_cgroup_hierarchy(task, cgroup);
}
