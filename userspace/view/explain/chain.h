/* SPDX-License-Identifier: GPL-2.0 */
/* Shares a cause's extra time out among its culprits. */
#ifndef XTRACE_VIEW_EXPLAIN_CHAIN_H
#define XTRACE_VIEW_EXPLAIN_CHAIN_H

#include "view/explain/culprit.h"

struct link {
	struct actor actor;
	struct path path; /* borrowed; it may be empty */
	int64_t extra;	  /* its own part of the cause's */
	int64_t through;  /* that, and what it passed on for the links behind it */
	double depth;
};

struct chain {
	struct link *links;
	size_t length;
};

/* The culprits at one place, in each group of calls. */
struct suspects {
	const struct culprit *slow, *typical;
	uint64_t slow_calls, typical_calls;
	int64_t gross; /* what the mean slow call spends there beyond the mean typical one */
	int64_t extra; /* and what that counts for */
};

/* From the waker to the root of the wait. */
struct chain chain_of_wait(const struct suspects *suspects);
/* Those who ran instead, the largest first. */
struct chain chain_of_queue(const struct suspects *suspects);

/* The link with the most time of its own, or NULL if there are none. */
const struct link *chain_chief(const struct chain *chain);

#endif
