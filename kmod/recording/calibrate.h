/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_CALIBRATE_H
#define XTRACE_RECORDING_CALIBRATE_H

#include "log/lane.h"

void xtrace_calibrate(struct lane *lane);

#endif
