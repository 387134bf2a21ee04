/* SPDX-License-Identifier: GPL-2.0 */
/* Who had a part in the pauses at some place, and for how long. NULL is an empty table. */
#ifndef XTRACE_VIEW_EXPLAIN_CULPRIT_H
#define XTRACE_VIEW_EXPLAIN_CULPRIT_H

#include "base/hash.h"
#include "view/explain/actor.h"

enum role {
	ROLE_WAKER,	  /* it ended a sleep */
	ROLE_IN_CHAIN,	  /* it is on the critical path of a sleep */
	ROLE_RAN_INSTEAD, /* it had the CPU that was waited for */
	ROLE_INTERRUPTED,
};

struct culprit_key {
	struct actor actor; /* nobody stands for all those that have been forgotten */
	uintptr_t role;
};

struct blame {
	uint64_t through; /* nanoseconds in which it had that role */
	uint64_t own;	  /* in a chain, those of them that nobody behind it accounts for */
	double depth;	  /* its place in the chain, from 0, summed over each of @through */
};

struct culprit {
	struct culprit_key key;
	struct blame blame;
	UT_hash_handle hh;
};

/* Each returns the table's new head. */
struct culprit *culprits_add(struct culprit *table, enum role role, const struct actor *actor,
			     struct blame blame);
struct culprit *culprits_add_all(struct culprit *table, const struct culprit *others);
/* Takes out of @others what they have to do with time in @state. */
struct culprit *culprits_take(struct culprit *table, struct culprit *others, enum state state);
void culprits_free(struct culprit *table);

const struct culprit *culprits_find(const struct culprit *table, const struct culprit_key *key);
/* The one with most time in @role, and its percentage of all such time; or NULL. */
const struct actor *culprits_chief(const struct culprit *table, enum role role, int *percent);

#endif
