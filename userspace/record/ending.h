/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Sees that tracing ends on time. The recorder's own thread can be stuck on its output for
 * any length of time, so another one watches for the end, and takes the signals.
 */
#ifndef XTRACE_RECORD_ENDING_H
#define XTRACE_RECORD_ENDING_H

#include <sys/types.h>

#include "engine/engine.h"

struct ending;

struct ending *ending_new(void);

/* It is time once all such processes have ended. Ends the program if there is no @pid. */
void ending_await(struct ending *ending, pid_t pid);

/* Or on a signal, or after @duration unless that is 0. */
void ending_watch(struct ending *ending, struct engine *engine, uint64_t duration);

/* The descriptor polls readable once it is time. */
int ending_fd(const struct ending *ending);
bool ending_is_due(const struct ending *ending);

/* Ends the watch, which must come before the engine is closed. Returns whether a process lives. */
bool ending_dismiss(struct ending *ending);
void ending_free(struct ending *ending);

#endif
