/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_OOPS_H
#define XTRACE_RECORDING_OOPS_H

#include "base/reason.h"

/* Once for each recording with XTRACE_RECORD_OOPS. */
int xtrace_oops_get(struct xtrace_reason *why);
void xtrace_oops_put(void);

void xtrace_oops_exit(void);

#endif
