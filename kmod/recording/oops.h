/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_OOPS_H
#define XTRACE_RECORDING_OOPS_H

#include "compat/reason.h"

/* Under xtrace_mutex, once for each recording with XTRACE_RECORD_OOPS. */
int oops_get(struct xtrace_reason *why);
void oops_put(void);

void oops_exit(void);

#endif
