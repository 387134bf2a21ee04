/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_FILTER_H
#define XTRACE_RECORDING_FILTER_H

#include <linux/cpumask.h>
#include <linux/sched.h>

#include "compat/reason.h"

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

int filter_init(struct filter *filter, const struct xtrace_config *config,
		struct xtrace_reason *why);
void filter_free(struct filter *filter);
void filter_adopt(struct filter *filter);
void filter_attach(struct filter *filter);
bool filter_missed_rmdir(const struct filter *filter);
bool filter_target_is_gone(const struct filter *filter);

/* With interrupts off. */
bool filter_passes(const struct filter *filter, struct task_struct *task);
void filter_fork(struct filter *filter, struct task_struct *parent, struct task_struct *child);
void filter_exec(struct filter *filter, struct task_struct *task);

/* The same, and under cgroup_mutex. */
void filter_rmdir(struct filter *filter, struct cgroup *cgroup, const char *path);
void filter_mkdir(struct filter *filter, struct cgroup *cgroup, const char *path);

#endif
