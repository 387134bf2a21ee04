/* SPDX-License-Identifier: GPL-2.0 */
/* The recent past of all tasks, as stretches of time in one state. */
#ifndef XTRACE_VIEW_EXPLAIN_SPANS_H
#define XTRACE_VIEW_EXPLAIN_SPANS_H

#include "calls/turn.h"
#include "view/explain/actor.h"

/* Spans count from 1, so 0 is none. A span refers only to those with lower numbers. */
typedef uint64_t span_number;

struct span {
	struct actor actor;
	uint64_t start, end;
	span_number earlier; /* of its task; for a new task, of the one that made it */
	/*
	 * If it slept, its waker's span that ends with the wake-up.
	 * If it was runnable, the last span that ran on its CPU meanwhile.
	 * If it ran, the span that ran on its CPU before it.
	 * For an interrupt, which takes no time here, the span that ends by raising it.
	 */
	span_number because;
};

/* Set @reach, and zero the rest. */
struct spans {
	uint64_t reach; /* how many nanoseconds back they are wanted */

	struct span *ring;
	size_t capacity;
	span_number oldest, newest;
	struct known_path *paths;
};

span_number spans_add(struct spans *spans, const struct span *span);
/* NULL if it is none, or has been forgotten. It is good until the next spans_add(). */
const struct span *spans_find(const struct spans *spans, span_number number);
/* As turn_path(), but the same calls give the same path, which lasts until spans_free(). */
const struct path *spans_path(struct spans *spans, const struct turn *turn, bool in_interrupt,
			      uint64_t since);
void spans_free(struct spans *spans);

#endif
