/* SPDX-License-Identifier: GPL-2.0 */
/* Makes spans of the scheduler's turns. Time whose turns are missing gets none. */
#ifndef XTRACE_VIEW_EXPLAIN_HISTORY_H
#define XTRACE_VIEW_EXPLAIN_HISTORY_H

#include "view/explain/spans.h"

/* Set spans.reach, and zero the rest. */
struct history {
	struct spans spans;
	struct history_task *tasks;
	struct history_cpu *cpus;
	uint32_t nr_cpus;
};

void history_take(struct history *history, const struct turn *turn);
/*
 * For a task that has just entered. For STATE_SLEEPING, its waker's span; for STATE_RUNNABLE,
 * its own last one.
 */
span_number history_lead(const struct history *history, uint32_t key, enum state state);
void history_free(struct history *history);

#endif
