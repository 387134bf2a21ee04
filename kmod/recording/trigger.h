/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_TRIGGER_H
#define XTRACE_RECORDING_TRIGGER_H

#include "recording/recording.h"

/* For the worker. Returns true if the recording is to stop. */
bool xtrace_triggers_fired(struct recording *recording);
/* Waits until the worker has dealt with all that have fired. */
void xtrace_triggers_sync(struct recording *recording);
/* Logs no more, and publishes all that was logged. */
void xtrace_triggers_close_log(struct recording *recording);
int xtrace_triggers_rearm(struct recording *recording, unsigned long saved,
			  struct xtrace_reason *why);
int xtrace_triggers_release(struct lane *lane, unsigned long count, struct xtrace_reason *why);
bool xtrace_triggers_want_reader(const struct lane *lane);

#endif
