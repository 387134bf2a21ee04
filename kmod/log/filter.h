/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_FILTER_H
#define XTRACE_LOG_FILTER_H

#include <linux/cpumask.h>
#include <linux/sched.h>

/* Whose calls a recording wants. */
struct filter {
	unsigned long *processes;	/* a bit for each global process id; NULL for all */
	struct cgroup *cgroup;
	char *removed_path;		/* of @cgroup, once that is removed; else empty */
	cpumask_var_t cpus;
	struct pid *readers[2];		/* the creator, and the last to attach */
	struct pid_namespace *pid_ns;
	bool has_under;

	struct pid **roots;
	unsigned int nr_roots;
	bool awaits_exec;		/* of the first root */
	bool adopted;
};

bool xtrace_filter_passes(const struct filter *filter, struct task_struct *task);
void xtrace_filter_fork(struct filter *filter, struct task_struct *parent,
			struct task_struct *child);
void xtrace_filter_exec(struct filter *filter, struct task_struct *task);

#endif
