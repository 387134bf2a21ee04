/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_WATCH_H
#define XTRACE_RECORDING_WATCH_H

#include "recording/recording.h"

void watch_init(void);
void watch_set_live(unsigned int lane, bool live);
void watch_set_paused(bool pause);
void watch_set_online(bool online);
void watch_refresh_all(void);

void watch_switch(struct writer *writer, struct task_struct *next, unsigned int how);
void watch_refresh(struct writer *writer);
void watch_begin(struct writer *writer, struct recording *recording);
void watch_end(struct writer *writer, struct recording *recording, unsigned int how);
void watch_rename(struct writer *writer, const char *name);
void watch_wake(struct writer *writer, struct task_struct *task, unsigned int by);
void watch_update_modes(struct cpu_state *state);

#endif
