/* SPDX-License-Identifier: GPL-2.0 */
/* Follows a pause back through the history, to those who made it last. */
#ifndef XTRACE_VIEW_EXPLAIN_WAIT_H
#define XTRACE_VIEW_EXPLAIN_WAIT_H

#include "view/explain/culprit.h"
#include "view/explain/history.h"

/* What is kept of a pause, until it is known to be worth following. */
struct wait {
	enum state state;
	uint64_t start, end;
	struct actor ended_by; /* the waker, or the interrupt that it was */
	span_number lead;
};

struct wait wait_of(const struct history *history, const struct pause *pause);
/* Returns the new head of @culprits. */
struct culprit *wait_follow(const struct wait *wait, const struct history *history,
			    struct culprit *culprits);

#endif
