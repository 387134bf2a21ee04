/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CALLS_TASKS_H
#define XTRACE_CALLS_TASKS_H

#include "calls/pairing.h"

void tasks_begin_chunk(struct calls *calls, struct stream_strand *strand);
void tasks_take(struct calls *calls, const struct event *event);
/* For a whole CAUGHT record, of a function that has been met. */
void tasks_catch(struct calls *calls, const struct xtrace_record *record);
void tasks_end_all(struct calls *calls, enum call_ending ending);

#endif
