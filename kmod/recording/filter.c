// SPDX-License-Identifier: GPL-2.0
#include <linux/pid_namespace.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "recording/cgroup.h"
#include "recording/filter.h"

/* Far more CPUs than any kernel has. */
#define MAX_CPUS_SIZE SZ_8K

static int read_pids(struct filter *filter, const struct xtrace_config *config,
		     struct xtrace_reason *why)
{
	const u32 __user *pids = u64_to_user_ptr(config->pids);
	u32 pid;

	filter->awaits_exec = config->flags & XTRACE_RECORD_ON_EXEC;
	if (!config->nr_pids && filter->awaits_exec)
		return refuse(why, -EINVAL, "no process to await the exec of");
	if (!config->nr_pids)
		return 0;
	if (config->nr_pids > XTRACE_MAX_PIDS)
		return refuse(why, -E2BIG, "%d pids at most can be given", XTRACE_MAX_PIDS);

	filter->processes = kvzalloc(BITS_TO_BYTES(PID_MAX_LIMIT), GFP_KERNEL);
	filter->roots = kcalloc(config->nr_pids, sizeof(*filter->roots), GFP_KERNEL);
	if (!filter->processes || !filter->roots)
		return refuse(why, -ENOMEM, "out of memory");

	while (filter->nr_roots < config->nr_pids) {
		struct task_struct *task;
		struct pid *root;

		if (get_user(pid, pids + filter->nr_roots))
			return refuse(why, -EFAULT, "the pids cannot be read");
		rcu_read_lock();
		task = pid_task(find_vpid(pid), PIDTYPE_PID);
		root = task ? get_task_pid(task, PIDTYPE_TGID) : NULL;
		rcu_read_unlock();
		if (!root)
			return refuse(why, -ESRCH, "there is no process %u", pid);
		filter->roots[filter->nr_roots++] = root;
	}
	return 0;
}

static int read_cpus(struct filter *filter, const struct xtrace_config *config,
		     struct xtrace_reason *why)
{
	if (!zalloc_cpumask_var(&filter->cpus, GFP_KERNEL))
		return refuse(why, -ENOMEM, "out of memory");
	if (!config->cpus_size) {
		cpumask_copy(filter->cpus, cpu_possible_mask);
		return 0;
	}
	if (config->cpus_size > MAX_CPUS_SIZE)
		return refuse(why, -E2BIG, "the set of CPUs can have %d bytes at most",
			      MAX_CPUS_SIZE);
	if (copy_from_user(cpumask_bits(filter->cpus), u64_to_user_ptr(config->cpus),
			   min_t(size_t, config->cpus_size, cpumask_size())))
		return refuse(why, -EFAULT, "the set of CPUs cannot be read");
	if (!cpumask_and(filter->cpus, filter->cpus, cpu_possible_mask))
		return refuse(why, -EINVAL, "this machine has none of those CPUs");
	return 0;
}

/* @filter is to be freed even if this fails. */
int xtrace_filter_init(struct filter *filter, const struct xtrace_config *config,
		       struct xtrace_reason *why)
{
	filter->readers[0] = get_pid(task_tgid(current));
	filter->pid_ns = get_pid_ns(task_active_pid_ns(current));
	return read_pids(filter, config, why) ?: read_cpus(filter, config, why) ?:
	       xtrace_cgroup_filter_init(filter, config, why);
}

void xtrace_filter_free(struct filter *filter)
{
	while (filter->nr_roots)
		put_pid(filter->roots[--filter->nr_roots]);
	kfree(filter->roots);
	kvfree(filter->processes);
	free_cpumask_var(filter->cpus);
	xtrace_cgroup_filter_free(filter);
	if (filter->pid_ns)
		put_pid_ns(filter->pid_ns);
	put_pid(filter->readers[0]);
	put_pid(filter->readers[1]);
}

/* log/filter.c only compares this pointer, so the old one can be put at once. */
void xtrace_filter_attach(struct filter *filter)
{
	put_pid(xchg(&filter->readers[1], get_pid(task_tgid(current))));
}

static bool adopt_children(struct filter *filter)
{
	struct task_struct *process;
	bool found = false;

	rcu_read_lock();
	for_each_process(process)
		if (test_bit(rcu_dereference(process->real_parent)->tgid, filter->processes))
			found |= !test_and_set_bit(process->tgid, filter->processes);
	rcu_read_unlock();
	return found;
}

/* Adds the roots and their present descendants. The fork tracepoint must be attached. */
void xtrace_filter_adopt(struct filter *filter)
{
	unsigned int i;

	for (i = filter->awaits_exec; i < filter->nr_roots; i++)
		if (pid_has_task(filter->roots[i], PIDTYPE_TGID))
			set_bit(pid_nr(filter->roots[i]), filter->processes);
	while (filter->processes) {
		/* Either the walk finds a new child, or its fork finds the parent's bit. */
		smp_mb__after_atomic();
		if (!adopt_children(filter))
			break;
		cond_resched();
	}
	/* Pairs with xtrace_filter_fork(). */
	smp_store_release(&filter->adopted, true);
}

static bool any_process_is_left(const struct filter *filter)
{
	struct task_struct *process;
	bool found = false;

	rcu_read_lock();
	for_each_process(process)
		if (test_bit(process->tgid, filter->processes) ||
		    task_tgid(process) == filter->roots[0])
			found |= !process->exit_state || !thread_group_empty(process);
	rcu_read_unlock();
	return found;
}

bool xtrace_filter_target_is_gone(const struct filter *filter)
{
	if (filter->removed_path && READ_ONCE(filter->removed_path[0]))
		return true;
	return filter->processes && READ_ONCE(filter->adopted) && !any_process_is_left(filter);
}
