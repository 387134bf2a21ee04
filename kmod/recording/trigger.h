/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_TRIGGER_H
#define XTRACE_RECORDING_TRIGGER_H

#include "recording/recording.h"

void xtrace_triggers_publish(struct recording *recording);
int xtrace_triggers_release(struct lane *lane, unsigned long count, struct xtrace_reason *why);
bool xtrace_triggers_want_reader(const struct lane *lane);

#endif
