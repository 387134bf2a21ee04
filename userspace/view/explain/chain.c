// SPDX-License-Identifier: GPL-2.0
#include "view/explain/chain.h"

#include <string.h>

#include "base/memory.h"

#define MOST_LINKS 64
/* Percentages of the cause. A task's places that are less than MAJOR share a link. */
#define MAJOR_PERCENT 10
#define LEAST_OWN_PERCENT 1

static int64_t beyond_typical(const struct suspects *suspects, uint64_t slow, uint64_t typical)
{
	return MAX(0, (int64_t)(slow / suspects->slow_calls) -
			      (int64_t)(typical / MAX(suspects->typical_calls, 1)));
}

/* What typical calls wait for too is no cause. They may also wait for what slow ones do not. */
static struct chain gather_links(const struct suspects *suspects, enum role role)
{
	struct chain chain = { xcalloc(HASH_COUNT(suspects->slow) + 1, sizeof(struct link)) };
	int64_t sum = 0;
	double scale;

	for (const struct culprit *slow = suspects->slow; slow; slow = slow->hh.next) {
		const struct culprit *typical = culprits_find(suspects->typical, &slow->key);
		struct blame usual = typical ? typical->blame : (struct blame){};
		struct link link = { slow->key.actor };

		if (slow->key.role != role || !slow->blame.through)
			continue;
		link.path = link.actor.path ? *link.actor.path : link.path;
		link.extra = beyond_typical(suspects, slow->blame.own, usual.own);
		link.through = beyond_typical(suspects, slow->blame.through, usual.through);
		link.through = MAX(link.through, link.extra);
		link.depth = slow->blame.depth / (double)slow->blame.through;
		sum += link.extra;
		if (link.through && !actor_is_nobody(&link.actor))
			chain.links[chain.length++] = link;
	}
	scale = (double)suspects->extra / (double)MAX(sum, suspects->gross);
	for (struct link *link = chain.links; link < chain.links + chain.length; link++) {
		link->extra = (int64_t)((double)link->extra * scale);
		link->through = MIN((int64_t)((double)link->through * scale), suspects->extra);
	}
	return chain;
}

static int compare(double a, double b)
{
	return (a > b) - (a < b);
}

static int heaviest_first(const void *one, const void *other)
{
	const struct link *a = one, *b = other;

	return compare((double)b->extra, (double)a->extra)	       ?:
		       compare((double)b->through, (double)a->through) ?:
		       compare(a->actor.id, b->actor.id);
}

static int nearest_first(const void *one, const void *other)
{
	const struct link *a = one, *b = other;

	return compare(a->depth, b->depth) ?: heaviest_first(b, a);
}

static void sort(struct chain *chain, int (*order)(const void *, const void *))
{
	qsort(chain->links, chain->length, sizeof(*chain->links), order);
}

/* What is left of the path is true of both. */
static void absorb(struct link *link, const struct link *other)
{
	size_t shared = 0;

	while (shared < MIN(link->path.length, other->path.length) &&
	       link->path.functions[shared] == other->path.functions[shared])
		shared++;
	link->path.length = shared;
	link->depth =
		(link->depth * (double)link->through + other->depth * (double)other->through) /
		(double)MAX(link->through + other->through, 1);
	link->extra += other->extra;
	link->through += other->through;
}

static int widest_first(const void *one, const void *other)
{
	const struct link *a = one, *b = other;

	return compare((double)b->through, (double)a->through) ?: heaviest_first(a, b);
}

static void merge_below(struct chain *chain, int64_t major)
{
	struct link *first_minor = chain->links, *end;

	sort(chain, widest_first);
	while (first_minor < chain->links + chain->length && first_minor->through >= major)
		first_minor++;
	end = first_minor;
	for (struct link *link = first_minor; link < chain->links + chain->length; link++) {
		struct link *same = first_minor;

		while (same < end && (same->actor.state != link->actor.state ||
				      !actors_are_one(&same->actor, &link->actor)))
			same++;
		if (same < end)
			absorb(same, link);
		else
			*end++ = *link;
	}
	chain->length = end - chain->links;
}

static void keep_weighty(struct chain *chain, int64_t whole)
{
	size_t count = 0;

	sort(chain, heaviest_first);
	for (size_t i = 0; i < chain->length && count < MOST_LINKS; i++)
		if (chain->links[i].extra > whole / 100 * LEAST_OWN_PERCENT ||
		    chain->links[i].through > whole / 100 * MAJOR_PERCENT)
			chain->links[count++] = chain->links[i];
	chain->length = count;
}

const struct link *chain_chief(const struct chain *chain)
{
	const struct link *chief = NULL;

	for (size_t i = 0; i < chain->length; i++)
		if (!chief || heaviest_first(&chain->links[i], chief) < 0)
			chief = &chain->links[i];
	return chief;
}

/* The waits of many calls branch. The light branches come before the chief, whose own ends it. */
struct chain chain_of_wait(const struct suspects *suspects)
{
	struct chain chain = gather_links(suspects, ROLE_IN_CHAIN);

	merge_below(&chain, suspects->extra / 100 * MAJOR_PERCENT);
	keep_weighty(&chain, suspects->extra);
	for (size_t i = 1; i < chain.length; i++)
		if (chain.links[i].extra > chain.links[i].through / 2 ||
		    chain.links[i].through < chain.links[0].extra / 2)
			chain.links[i].depth = MIN(chain.links[i].depth, chain.links[0].depth);
	sort(&chain, nearest_first);
	return chain;
}

struct chain chain_of_queue(const struct suspects *suspects)
{
	struct chain chain = gather_links(suspects, ROLE_RAN_INSTEAD);

	merge_below(&chain, INT64_MAX);
	keep_weighty(&chain, suspects->extra);
	return chain;
}
