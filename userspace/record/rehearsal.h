/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORD_REHEARSAL_H
#define XTRACE_RECORD_REHEARSAL_H

#include <xtrace/device.h>

/* Records one call with @engine. Returns NULL, or why that failed, for the caller to free. */
char *rehearse(const char *engine, enum xtrace_clock clock);

#endif
