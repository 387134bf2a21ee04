/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_WATCH_H
#define XTRACE_LOG_WATCH_H

#include "log/lane.h"

/* A change of either takes effect on a CPU at its next xtrace_watch_refresh(). */
extern unsigned long xtrace_live_lanes;	/* a bit for each running recording */
extern bool xtrace_paused;

void xtrace_watch_refresh_here(void *unused);

void xtrace_watch_switch(struct writer *writer, struct task_struct *next, unsigned int how);
void xtrace_watch_refresh(struct writer *writer);
void xtrace_watch_begin(struct writer *writer, struct lane *lane);
void xtrace_watch_end(struct writer *writer, struct lane *lane, unsigned int how);
void xtrace_watch_rename(struct writer *writer, const char *name);
void xtrace_watch_wake(struct writer *writer, struct task_struct *task, unsigned int by,
		       u32 interrupt);
void xtrace_watch_update_modes(struct cpu_state *state);

#endif
