/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_WAKEUP_H
#define XTRACE_LOG_WAKEUP_H

#include "log/lane.h"

#define WAKEUP_BITS 12

/* A later wake-up of any task with the same hash replaces it. */
struct wakeup {
	unsigned long busy;	/* bit 0 is a try-lock; a wake-up that finds it held is not kept */
	u32 key;		/* 0 if there is none */
	u16 by;
	bool dropped;
	struct xtrace_wakeup payload;
};

/* @key is that of the task that is woken. */
void xtrace_wakeup_log(struct lane *lane, struct ring *ring, u32 key, unsigned int by,
		       const struct xtrace_task *waker);
void xtrace_wakeup_repeat(struct lane *lane, struct ring *ring, u32 key);

#endif
