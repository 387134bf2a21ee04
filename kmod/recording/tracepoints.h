/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_TRACEPOINTS_H
#define XTRACE_RECORDING_TRACEPOINTS_H

#include "base/reason.h"

int xtrace_tracepoints_get(struct xtrace_reason *why);
void xtrace_tracepoints_put(void);
void xtrace_tracepoints_exit(void);

#endif
