/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_CGROUP_H
#define XTRACE_RECORDING_CGROUP_H

#include "base/reason.h"
#include "log/filter.h"

int xtrace_cgroup_filter_init(struct filter *filter, const struct xtrace_config *config,
			      struct xtrace_reason *why);
void xtrace_cgroup_filter_free(struct filter *filter);
/* Whether its cgroup was removed before the tracepoints were attached. */
bool xtrace_cgroup_filter_missed_rmdir(const struct filter *filter);

/* The handlers of the tracepoints. */
void xtrace_on_cgroup_attach(void *data, struct cgroup *cgroup, const char *path,
			     struct task_struct *task, bool whole_group);
void xtrace_on_cgroup_rmdir(void *data, struct cgroup *cgroup, const char *path);
void xtrace_on_cgroup_mkdir(void *data, struct cgroup *cgroup, const char *path);

/* Once those can no longer run. */
void xtrace_cgroups_exit(void);

#endif
