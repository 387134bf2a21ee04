// SPDX-License-Identifier: GPL-2.0
/* How records name a task. */
#include <linux/pid_namespace.h>
#include <linux/random.h>

#include "log/task.h"

static_assert(sizeof_field(struct xtrace_task, name) >= TASK_COMM_LEN);

static u32 key_factors[2] __ro_after_init;

/*
 * A task's key is a keyed, invertible hash of its stack's address, so that the address does not
 * leak. exec does not change it. Stacks are aligned to their size, so keys are unique among
 * stacks that lie within 2^32 stack sizes of each other.
 */
u32 xtrace_task_key(const struct task_struct *task)
{
	u32 key = (unsigned long)task->stack / THREAD_SIZE * key_factors[0];

	key = (key ^ key >> 16) * key_factors[1];
	return key ^ key >> 16 ?: 1;
}

static u32 id_in(struct pid_namespace *namespace, struct task_struct *task, enum pid_type type)
{
	if (namespace == &init_pid_ns || is_idle_task(task))
		return type == PIDTYPE_PID ? task->pid : task->tgid;
	return __task_pid_nr_ns(task, type, namespace) ?: XTRACE_TID_HIDDEN;
}

void xtrace_task_describe(const struct lane *lane, struct task_struct *task, const char *name,
			  struct xtrace_task *described)
{
	described->key = xtrace_task_key(task);
	described->run = task_run(task);
	described->tid = id_in(lane->filter.pid_ns, task, PIDTYPE_PID);
	described->pid = id_in(lane->filter.pid_ns, task, PIDTYPE_TGID);
	strscpy_pad(described->name, name, sizeof(described->name));
}

void __init xtrace_task_init(void)
{
	key_factors[0] = get_random_u32() | 1;
	key_factors[1] = get_random_u32() | 1;
}
