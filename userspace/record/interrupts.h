/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORD_INTERRUPTS_H
#define XTRACE_RECORD_INTERRUPTS_H

#include "file/recording.h"

/* Gives @recording the names of the devices' interrupts, as they are now. */
void interrupts_name(struct recording *recording);

#endif
