/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_WAKEUP_H
#define XTRACE_RECORDING_WAKEUP_H

#include "recording/recording.h"

int wakeups_alloc(struct recording *recording);
void wakeups_free(struct recording *recording);

/* For a writer. @key is that of the task that is woken. */
void wakeup_log(struct recording *recording, struct ring *ring, u32 key, unsigned int by,
		const struct xtrace_task *waker);
void wakeup_repeat(struct recording *recording, struct ring *ring, u32 key);

#endif
