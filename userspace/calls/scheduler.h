/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CALLS_SCHEDULER_H
#define XTRACE_CALLS_SCHEDULER_H

#include "calls/pairing.h"

/* Tells the consumer of the turn that @event is, if any. It must come before tasks_take(). */
void scheduler_take(struct calls *calls, const struct event *event);
/* Tells who runs where, as --time begins. */
void scheduler_begin_range(struct calls *calls);

#endif
