/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_BUDGET_H
#define XTRACE_RECORDING_BUDGET_H

#include "recording/recording.h"

void xtrace_budget_init(struct recording *recording);
void xtrace_budget_start(struct recording *recording);
void xtrace_budget_exit(struct recording *recording);

#endif
