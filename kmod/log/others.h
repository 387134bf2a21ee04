/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_OTHERS_H
#define XTRACE_LOG_OTHERS_H

#include "log/writer.h"

/* Of cpu_state.task, and of the current task. @lanes is a mask. */
void xtrace_others_enter(struct writer *writer, unsigned int lanes, const char *name);
void xtrace_others_leave(struct writer *writer, unsigned int lanes, unsigned int how);

/* A record without a payload, for all lanes of cpu_state.with_others. It is its own writer. */
void xtrace_others_log(unsigned int kind, unsigned int detail, u32 value);

#endif
