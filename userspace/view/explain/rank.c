// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the causes, one state at a time, from the leaves up. A path's extra time is
 * what it takes in the mean slow call, less what it takes in the mean typical one. It is a
 * cause if enough of that is left once the causes inside it have had theirs. Time that is
 * spread thinly over many paths so comes together in the caller that they share.
 */
#include <math.h>

#include "base/memory.h"
#include "view/explain/differs.h"

/*
 * How much is enough, as a percentage of all extra time in the state. The place of a
 * sleep tells its reason. Where an interrupt or a preemption lands is mostly chance, and
 * to split it by place would rank it too low.
 */
static const int enough_percent[NR_STATES] = {
	[STATE_RUNNING] = 20,	[STATE_SLEEPING] = 5, [STATE_RUNNABLE] = 50,
	[STATE_INTERRUPT] = 50, [STATE_UNKNOWN] = 50,
};

/* A branch that typical calls never take is one cause, unless a part has this much of it. */
#define BRANCH_PERCENT 75
/* Of the whole difference: the smallest cause, and the smallest that is left around another. */
#define LEAST_PERCENT 1
#define LEAST_REMAINDER_PERCENT 5

struct ranking {
	struct explanation *explanation;
	enum state state;
	int64_t least;
	int64_t least_remainder;
};

static int64_t percent_of(int64_t ns, int percent)
{
	return MAX(1, ns / 100 * percent);
}

static int64_t extra_time(const struct ranking *ranking, const struct tree_node *slow,
			  const struct tree_node *typical)
{
	const struct explanation *explanation = ranking->explanation;

	return group_mean(&explanation->slow, slow->total.ns[ranking->state]) -
	       group_mean(&explanation->typical, typical ? typical->total.ns[ranking->state] : 0);
}

static void append_path(struct path *path, const struct tree_node *node)
{
	if (node->parent->function)
		append_path(path, node->parent);
	path_append(path, node->function);
}

static struct culprit *take_culprits(struct culprit *taken, struct tree_node *node,
				     enum state state)
{
	taken = culprits_take(taken, node->data, state);
	for (node = node->child; node; node = node->sibling)
		taken = take_culprits(taken, node, state);
	return taken;
}

/* Returns how much extra time the causes in and under @slow account for. */
static int64_t find_causes(struct ranking *ranking, struct tree_node *slow,
			   struct tree_node *typical, int64_t enough)
{
	struct explanation *explanation = ranking->explanation;
	int64_t extra = extra_time(ranking, slow, typical), inner = 0;
	struct cause *cause;

	if (group_mean(&explanation->slow, slow->total.ns[ranking->state]) < ranking->least)
		return 0;
	if (!typical && explanation->typical.calls && ranking->state != STATE_SLEEPING)
		enough = MAX(enough, percent_of(extra, BRANCH_PERCENT));
	for (struct tree_node *child = slow->child; child; child = child->sibling)
		inner += find_causes(ranking, child, typical_child(explanation, typical, child),
				     enough);

	if (!slow->function)
		return inner;
	if (!slow->parent->function)
		enough = ranking->least;
	if (extra - inner < (inner ? MIN(enough, ranking->least_remainder) : enough))
		return inner;

	cause = ARRAY_APPEND(explanation->causes, explanation->nr_causes);
	cause->state = ranking->state;
	cause->gross = extra - inner;
	cause->remainder = inner;
	append_path(&cause->path, slow);
	cause->culprits = take_culprits(NULL, slow, cause->state);
	cause->usual_culprits = typical ? take_culprits(NULL, typical, cause->state) : NULL;
	return extra;
}

static int largest_first(const void *one, const void *other)
{
	const struct cause *a = one, *b = other;

	if (a->gross != b->gross)
		return a->gross < b->gross ? 1 : -1;
	return (a->path.length < b->path.length) - (a->path.length > b->path.length);
}

/*
 * Where the slow calls spend less than the typical ones, the causes add up to more than the
 * difference. Each then gives up the same share. Percentages are rounded so as to add up too.
 */
static void share_out(struct explanation *explanation, int64_t difference)
{
	int64_t gross = 0, so_far = 0;
	int percent_so_far = 0;

	for (size_t i = 0; i < explanation->nr_causes; i++)
		gross += explanation->causes[i].gross;
	for (size_t i = 0; i < explanation->nr_causes; i++) {
		struct cause *cause = &explanation->causes[i];

		cause->extra = cause->gross;
		if (gross > difference)
			cause->extra = (int64_t)multiply_divide(cause->gross, difference, 0, gross);
		so_far += cause->extra;
		cause->percent = (int)lround(100 * (double)so_far / (double)difference) -
				 percent_so_far;
		percent_so_far += cause->percent;
	}
	explanation->other = difference - so_far;
}

static void find_chain(const struct explanation *explanation, struct cause *cause)
{
	const struct suspects suspects = {
		cause->culprits,
		cause->usual_culprits,
		explanation->slow.calls,
		explanation->typical.calls,
		cause->gross,
		cause->extra,
	};

	if (cause->state == STATE_SLEEPING)
		cause->chain = chain_of_wait(&suspects);
	else if (cause->state == STATE_RUNNABLE)
		cause->chain = chain_of_queue(&suspects);
}

void explain_rank(struct explanation *explanation)
{
	struct tree_node *slow = &explanation->slow.tree.root;
	struct tree_node *typical = &explanation->typical.tree.root;
	int64_t difference = explanation_difference(explanation);
	struct ranking ranking = {
		.explanation = explanation,
		.least = percent_of(difference, LEAST_PERCENT),
		.least_remainder = percent_of(difference, LEAST_REMAINDER_PERCENT),
	};

	if (difference <= 0)
		return;
	for (; ranking.state < NR_STATES; ranking.state++) {
		int64_t extra = extra_time(&ranking, slow, typical);
		int64_t enough = percent_of(extra, enough_percent[ranking.state]);

		find_causes(&ranking, slow, typical, MAX(enough, ranking.least));
	}
	if (explanation->nr_causes)
		qsort(explanation->causes, explanation->nr_causes, sizeof(struct cause),
		      largest_first);
	share_out(explanation, difference);
	for (size_t i = 0; i < explanation->nr_causes; i++)
		find_chain(explanation, &explanation->causes[i]);
	differences_find(explanation);
}
