/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_TASK_H
#define XTRACE_LOG_TASK_H

#include "log/lane.h"

void xtrace_task_init(void);
u32 xtrace_task_key(const struct task_struct *task);
void xtrace_task_describe(const struct lane *lane, struct task_struct *task, const char *name,
			  struct xtrace_task *described);

/* The scheduler counts a switch before its tracepoint. */
static inline u32 task_run(const struct task_struct *task)
{
	return task->nvcsw + task->nivcsw;
}

#endif
