// SPDX-License-Identifier: GPL-2.0
#include "view/explain/culprit.h"

#include "base/memory.h"

/* Tasks come and go without end, and a table must not grow with them. */
#define MOST_CULPRITS 2048

static const enum state state_of[] = {
	[ROLE_WAKER] = STATE_SLEEPING,
	[ROLE_IN_CHAIN] = STATE_SLEEPING,
	[ROLE_RAN_INSTEAD] = STATE_RUNNABLE,
	[ROLE_INTERRUPTED] = STATE_INTERRUPT,
};

const struct culprit *culprits_find(const struct culprit *table, const struct culprit_key *key)
{
	const struct culprit *culprit;

	HASH_FIND(hh, table, key, sizeof(*key), culprit);
	return culprit;
}

static struct culprit *add(struct culprit *table, const struct culprit_key *key, struct blame blame)
{
	struct culprit *culprit = (struct culprit *)culprits_find(table, key);

	if (!culprit) {
		culprit = xcalloc(1, sizeof(*culprit));
		culprit->key = *key;
		HASH_ADD(hh, table, key, sizeof(*key), culprit);
	}
	culprit->blame.through += blame.through;
	culprit->blame.own += blame.own;
	culprit->blame.depth += blame.depth;
	return table;
}

/* A root counts for more than the many who may pass a wait on. */
static int heaviest_first(const struct culprit *a, const struct culprit *b)
{
	uint64_t one = a->blame.own + a->blame.through / 16;
	uint64_t other = b->blame.own + b->blame.through / 16;

	return (one < other) - (one > other);
}

static struct culprit *forget_lighter_half(struct culprit *table)
{
	struct culprit *kept = NULL;
	size_t count = 0;

	HASH_SORT(table, heaviest_first);
	for (const struct culprit *culprit = table; culprit; culprit = culprit->hh.next) {
		struct culprit_key nobody = { .role = culprit->key.role };

		kept = add(kept, count++ < MOST_CULPRITS / 2 ? &culprit->key : &nobody,
			   culprit->blame);
	}
	culprits_free(table);
	return kept;
}

struct culprit *culprits_add(struct culprit *table, enum role role, const struct actor *actor,
			     struct blame blame)
{
	table = add(table, &(struct culprit_key){ *actor, role }, blame);
	return HASH_COUNT(table) > MOST_CULPRITS ? forget_lighter_half(table) : table;
}

struct culprit *culprits_add_all(struct culprit *table, const struct culprit *others)
{
	for (; others; others = others->hh.next)
		table = culprits_add(table, others->key.role, &others->key.actor, others->blame);
	return table;
}

struct culprit *culprits_take(struct culprit *table, struct culprit *others, enum state state)
{
	for (; others; others = others->hh.next) {
		if (state_of[others->key.role] != state || !others->blame.through)
			continue;
		table = culprits_add(table, others->key.role, &others->key.actor, others->blame);
		others->blame = (struct blame){};
	}
	return table;
}

void culprits_free(struct culprit *table)
{
	HASH_FREE_ALL(table);
}

const struct actor *culprits_chief(const struct culprit *table, enum role role, int *percent)
{
	const struct culprit *chief = NULL;
	uint64_t total = 0;

	for (; table; table = table->hh.next) {
		if (table->key.role != role)
			continue;
		total += table->blame.through;
		if (!actor_is_nobody(&table->key.actor) &&
		    table->blame.through > (chief ? chief->blame.through : 0))
			chief = table;
	}
	if (chief && percent)
		*percent = (int)(100.0 * (double)chief->blame.through / (double)total);
	return chief ? &chief->key.actor : NULL;
}
