// SPDX-License-Identifier: GPL-2.0
#include "view/explain/group.h"

#include "view/explain/culprit.h"

void group_note_callee(struct call_group *group, const struct recorded_function *function)
{
	struct callee *callee;

	group->callees = id_table_reach(group->callees, &group->nr_ids, function->id,
					sizeof(*callee));
	callee = &group->callees[function->id];
	callee->callers += callee->last != group->calls;
	callee->last = group->calls;
}

static void add_node(struct tree *tree, struct tree_node *into, const struct tree_node *from)
{
	into->calls += from->calls;
	split_add(&into->own, &from->own);
	into->data = culprits_add_all(into->data, from->data);
	for (from = from->child; from; from = from->sibling) {
		struct tree_node *child = tree_child(tree, into, from->function);

		if (child)
			add_node(tree, child, from);
		else
			split_add(&into->own, &from->total);
	}
}

void group_add_tree(struct call_group *group, const struct tree *from)
{
	group->calls++;
	add_node(&group->tree, &group->tree.root, &from->root);
	for (const struct tree_node *node = from->root.child; node; node = tree_next(node))
		group_note_callee(group, node->function);
}

void culprit_tree_clear(struct tree *tree)
{
	for (struct tree_node *node = &tree->root; node; node = tree_next(node))
		culprits_free(node->data);
	tree_clear(tree);
}

void group_clear(struct call_group *group)
{
	culprit_tree_clear(&group->tree);
	free(group->callees);
}
