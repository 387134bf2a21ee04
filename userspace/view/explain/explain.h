/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Why a function's slowest calls were slower than its typical ones. One pass over the
 * recording finds which calls those are, and a second merges each group into a tree.
 * Meanwhile a history of the scheduler tells whom their pauses were spent waiting for.
 * Memory follows the number of call paths, never the number of calls.
 */
#ifndef XTRACE_VIEW_EXPLAIN_EXPLAIN_H
#define XTRACE_VIEW_EXPLAIN_EXPLAIN_H

#include "view/explain/chain.h"
#include "view/explain/group.h"
#include "view/explain/history.h"
#include "view/explain/samples.h"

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

struct cause {
	struct path path;
	enum state state;
	int64_t gross; /* the mean of the slow calls, less that of the typical ones */
	/* Its part of the difference: less, if the slow calls save time elsewhere. */
	int64_t extra;
	int percent;
	bool remainder; /* other causes lie inside it, and are not counted again */
	struct culprit *culprits, *usual_culprits; /* of the slow calls, and of the typical ones */
	struct chain chain;			   /* if it is sleeping or runnable */
};

/* An argument, a value or a callee that sets the slow calls apart. */
struct difference {
	const char *name;
	bool is_callee;
	json_t *slow, *typical;
	char *text;  /* a whole sentence; not escaped */
	double rank; /* the lowest comes first */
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
	int64_t other; /* of the difference, what is spread too thinly to be a cause */
	struct difference *differences;
	size_t nr_differences;

	bool functions_changed; /* some were turned off meanwhile */
	struct history history;
	struct samples samples;
};

/* The function of the first trigger that fired, or NULL. */
const struct recorded_function *explain_find_trigger(struct source *source,
						     const struct calls_options *options);

/* Fills in all but the causes and the differences. Returns false if there is no complete call. */
bool explain_gather(struct explanation *explanation, const struct explain_question *question);
/* Fills in those. */
void explain_rank(struct explanation *explanation);
void explain_clear(struct explanation *explanation);

/* On standard output, in one screen. */
void explain_print(struct explanation *explanation);
json_t *explain_json(const struct explanation *explanation);
void explain_print_csv(const struct explanation *explanation);

static inline int64_t explanation_difference(const struct explanation *explanation)
{
	return group_duration(&explanation->slow) - group_duration(&explanation->typical);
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
