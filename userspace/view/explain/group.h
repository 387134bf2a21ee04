/* SPDX-License-Identifier: GPL-2.0 */
/* Calls of the subject, merged into one tree. */
#ifndef XTRACE_VIEW_EXPLAIN_GROUP_H
#define XTRACE_VIEW_EXPLAIN_GROUP_H

#include "summary/tree.h"

struct callee {
	uint64_t callers; /* how many of the group's calls made it, at any depth */
	uint64_t last;	  /* the number of the last that did */
};

/* All zero is empty. Each node's data is its table of culprits. */
struct call_group {
	struct tree tree;
	uint64_t calls;
	struct callee *callees; /* by id */
	uint32_t nr_ids;
};

/* The last of @group's calls has made a call of @function. */
void group_note_callee(struct call_group *group, const struct recorded_function *function);
/* Adds one call, which is all that the finished tree @from has. */
void group_add_tree(struct call_group *group, const struct tree *from);
void group_clear(struct call_group *group);

/* For a tree whose nodes' data are culprits. */
void culprit_tree_clear(struct tree *tree);

/* What the size of a callee is judged by. */
static inline uint64_t known_time(const struct tree_node *node)
{
	return split_sum(&node->total) - node->total.ns[STATE_UNKNOWN];
}

/* A call's share of what @group's calls took together. */
static inline int64_t group_mean(const struct call_group *group, uint64_t ns)
{
	return group->calls ? (int64_t)(ns / group->calls) : 0;
}

static inline int64_t group_duration(const struct call_group *group)
{
	return group_mean(group, split_sum(&group->tree.root.total));
}

#endif
