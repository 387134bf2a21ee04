/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_CLOCK_H
#define XTRACE_RECORDING_CLOCK_H

#include "recording/recording.h"

int xtrace_clock_init(struct recording *recording, u32 clock, struct xtrace_reason *why);
void xtrace_clock_start(struct recording *recording);
void xtrace_clock_pause(struct recording *recording);
void xtrace_clock_resume(struct recording *recording);
void xtrace_clock_exit(struct recording *recording);

#endif
