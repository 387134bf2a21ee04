/* SPDX-License-Identifier: GPL-2.0 */
/* Calls merged by their path. All zero is empty. */
#ifndef XTRACE_SUMMARY_TREE_H
#define XTRACE_SUMMARY_TREE_H

#include "calls/calls.h"

/* Beyond this many paths, the lightest count as their callers' own time. */
#define TREE_MAX_NODES 300000

struct tree_node {
	const struct recorded_function *function; /* NULL in the root */
	struct tree_node *parent;
	struct tree_node *child; /* the first; longest first, after tree_finish() */
	struct tree_node *sibling;
	/* Private: the child that was asked for last, and the sibling that last came after it. */
	struct tree_node *recent, *follower;
	uint32_t nr_open;
	uint64_t calls;
	uint64_t incomplete;
	struct split own;
	struct split total; /* @own and the children's totals, after tree_finish() */
	void *data;	    /* the consumer's */
};

struct tree_entry;

struct tree {
	struct tree_node root;
	size_t nr_nodes;
	uint64_t folded; /* calls that found no room */
	struct tree_entry *entries;
	bool frozen; /* it takes no new path */
};

/* All of these may be NULL. */
struct tree_reader {
	/* The node that a call without a caller goes below, instead of the root. */
	struct tree_node *(*root_of)(void *context, const struct call *call);
	/* As in struct calls_ops, which must leave the call's data alone. */
	void (*end)(void *context, struct call *call);
	void (*mark)(void *context, const struct mark *mark);
	void *context;
};

/*
 * Fills @tree, and finishes it. An interrupt's handler counts as a call without a caller:
 * below each call that it happened to hit, it would be most of the tree.
 */
void tree_read(struct tree *tree, struct source *source, const struct calls_options *options,
	       const struct tree_reader *reader);

/* Finds or adds a node, for those who build a tree by hand. NULL if there is no room. */
struct tree_node *tree_child(struct tree *tree, struct tree_node *parent,
			     const struct recorded_function *function);

/* Folds the lighter half of the paths into their callers, but for those with @nr_open. */
void tree_make_room(struct tree *tree);

/* Sums and sorts, and warns if calls were folded. */
void tree_finish(struct tree *tree);
/* The least total of the @most heaviest paths of a finished tree; 0 if it has no more. */
uint64_t tree_least_total(const struct tree *tree, size_t most);

/* Depth first, parents before children: start from the root; NULL ends it. */
struct tree_node *tree_next(const struct tree_node *node);
/* Frees what it holds, and leaves it empty. */
void tree_clear(struct tree *tree);

#endif
