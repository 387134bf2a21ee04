/* SPDX-License-Identifier: GPL-2.0 */
/* A call tree whose first level is the names of tasks. All zero is empty. */
#ifndef XTRACE_EXPORT_TASK_TREE_H
#define XTRACE_EXPORT_TASK_TREE_H

#include "summary/profile.h"
#include "summary/tree.h"
#include "export/export.h"

struct named_task;

struct task_tree {
	struct tree tree;
	struct profile *profile; /* if set, it is filled in the same pass */
	const struct recording *recording;
	struct named_task *tasks;
	/* A task stands in its node as a function, with an id after the recording's. */
	uint32_t nr_ids;
};

void task_tree_read(struct task_tree *tree, const struct export_job *job);
void task_tree_clear(struct task_tree *tree);

static inline bool task_tree_is_task(const struct tree_node *node)
{
	return !node->parent->parent;
}

/* The printable name of a node's task or function. */
const char *task_tree_name(const struct task_tree *tree, const struct tree_node *node);

#endif
