/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_WAKEUP_H
#define XTRACE_LOG_WAKEUP_H

#include "log/lane.h"

#define WAKEUP_BITS 12

/* What a later task with the same hash leaves here replaces it. A key is 0 if there is none. */
struct wakeup {
	unsigned long busy;	/* bit 0 is a try-lock; what finds it held is not kept */

	u32 key;
	u16 by;
	bool dropped;
	struct xtrace_wakeup payload;

	u32 absent_key;
	u32 how;
	struct xtrace_absence absence;
};

/* @key is that of the task that is woken. The first returns false if the record is lost. */
bool xtrace_wakeup_log(struct lane *lane, struct ring *ring, u32 key, unsigned int by,
		       const struct xtrace_wakeup *payload);
void xtrace_wakeup_keep(struct lane *lane, u32 key, unsigned int by,
			const struct xtrace_wakeup *payload, bool dropped);

/* As the current task is switched out; and as @task is switched in. */
void xtrace_absence_begin(struct lane *lane, unsigned int how);
void xtrace_absence_end(struct lane *lane, struct ring *ring, struct task_struct *task);

#endif
