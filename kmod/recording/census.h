/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_CENSUS_H
#define XTRACE_RECORDING_CENSUS_H

#include "recording/recording.h"
#include "recording/sample.h"

u64 xtrace_census_end_period(struct lane *lane);
void xtrace_census_begin(struct recording *recording);
void xtrace_census_sample(struct lane *lane, struct sample *sample);
void xtrace_census_forget(struct lane *lane);

#endif
