/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_WATCH_H
#define XTRACE_RECORDING_WATCH_H

#include "log/lane.h"

void xtrace_watch_refresh_all(void);
void xtrace_watch_set_live(const struct lane *lane, bool live);
void xtrace_watch_set_paused(bool paused);
/* On the CPU in question. */
void xtrace_watch_set_online(bool online);

#endif
