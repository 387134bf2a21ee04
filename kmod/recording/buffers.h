/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_BUFFERS_H
#define XTRACE_RECORDING_BUFFERS_H

#include "log/lane.h"

int xtrace_buffers_alloc(struct lane *lane, struct xtrace_reason *why);
void xtrace_buffers_free(struct lane *lane);
void xtrace_buffers_flush(struct lane *lane);
u64 xtrace_buffers_lost(const struct lane *lane);
int xtrace_buffers_init(void);
void xtrace_buffers_exit(void);

#endif
