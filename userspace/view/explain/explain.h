/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why a function's slowest calls were slower than its typical ones. One pass over the
 * recording finds which calls those are, and a second merges each group into a tree.
 * Memory follows the number of call paths, never the number of calls.
 */
#ifndef XTRACE_VIEW_EXPLAIN_EXPLAIN_H
#define XTRACE_VIEW_EXPLAIN_EXPLAIN_H

#include "summary/tree.h"
#include "view/explain/culprit.h"
#include "view/path.h"

struct explain_question {
	struct source *source;
	const struct calls_options *options;
	const char *name;
	const bool *functions; /* by id: those that @name stands for */
	/* How many calls are slow. With neither: those that met a trigger, or else 1%. */
	uint64_t slowest;
	uint64_t slowest_parts; /* in a million */
	bool with_source;
};

/* Each node's data is its list of culprits. */
struct call_group {
	struct tree tree;
	uint64_t calls;
};

struct cause {
	struct path path;
	enum state state;
	int64_t extra;	/* the mean of the slow calls, less that of the typical ones */
	bool remainder; /* other causes lie inside it, and are not counted again */
	struct culprit *culprits;
};

struct explanation {
	const struct explain_question *question;
	uint64_t calls;
	uint64_t incomplete;
	bool by_trigger;
	struct call_group typical; /* empty if there was only one call */
	struct call_group slow;	   /* the worst is one of them */
	struct call_group worst;
	struct thread worst_thread;
	uint64_t worst_start;
	uint64_t worst_end;
	uint32_t worst_cpu;
	struct cause *causes; /* largest first */
	size_t nr_causes;
};

/* The function of the first trigger that fired, or NULL. */
const struct recorded_function *explain_find_trigger(struct source *source,
						     const struct calls_options *options);

/* Fills in all but the causes. Returns false if there is no complete call. */
bool explain_gather(struct explanation *explanation, const struct explain_question *question);
void explain_rank(struct explanation *explanation);
void explain_clear(struct explanation *explanation);

/* On standard output, in one screen. */
void explain_print(struct explanation *explanation);
json_t *explain_json(const struct explanation *explanation);
void explain_print_csv(const struct explanation *explanation);

/* A call's share of what @group's calls took together. */
static inline int64_t group_mean(const struct call_group *group, uint64_t ns)
{
	return group->calls ? (int64_t)(ns / group->calls) : 0;
}

static inline int64_t group_duration(const struct call_group *group)
{
	return group_mean(group, split_sum(&group->tree.root.total));
}

/* The typical calls' node for @node, given that for its parent. NULL if they never got there. */
static inline struct tree_node *typical_child(struct explanation *explanation,
					      struct tree_node *parent,
					      const struct tree_node *node)
{
	struct tree_node *child =
		parent ? tree_child(&explanation->typical.tree, parent, node->function) : NULL;

	return child && child->calls ? child : NULL;
}

#endif
