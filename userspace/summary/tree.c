// SPDX-License-Identifier: GPL-2.0
#include "summary/tree.h"

#include <inttypes.h>
#include <stdint.h>

/* The key is two pointers, for which uthash's own function is far slower than it need be. */
#undef HASH_FUNCTION
#define HASH_FUNCTION(key, length, hash) ((hash) = hash_path(key))
#include <utlist.h>

#include "base/hash.h"
#include "base/memory.h"

/* A node's first two fields are its key. */
#define KEY_SIZE offsetof(struct tree_node, child)

struct tree_entry {
	struct tree_node node;
	UT_hash_handle hh;
};

static unsigned int hash_path(const void *key)
{
	const struct tree_node *node = key;

	return ((uintptr_t)node->parent * 31 + (uintptr_t)node->function) * 0x9e3779b97f4a7c15ULL >>
	       32;
}

static struct tree_node *look_up(struct tree *tree, struct tree_node *parent,
				 const struct recorded_function *function)
{
	struct tree_entry *entry;
	struct tree_node key;

	key.function = function;
	key.parent = parent;
	HASH_FIND(hh, tree->entries, &key, KEY_SIZE, entry);
	if (entry)
		return &entry->node;
	if (tree->nr_nodes == TREE_MAX_NODES || tree->frozen)
		return NULL;

	entry = xcalloc(1, sizeof(*entry));
	entry->node.function = function;
	entry->node.parent = parent;
	LL_PREPEND2(parent->child, &entry->node, sibling);
	HASH_ADD(hh, tree->entries, node, KEY_SIZE, entry);
	tree->nr_nodes++;
	return &entry->node;
}

/* A function mostly makes its calls in the same order as last time, which spares the table. */
struct tree_node *tree_child(struct tree *tree, struct tree_node *parent,
			     const struct recorded_function *function)
{
	struct tree_node *recent = parent->recent, *node = recent ? recent->follower : NULL;

	if (!node || node->function != function) {
		node = look_up(tree, parent, function);
		if (recent)
			recent->follower = node;
	}
	return parent->recent = node;
}

static int compare_nodes(const struct tree_node *a, const struct tree_node *b)
{
	uint64_t first = split_sum(&a->total), second = split_sum(&b->total);

	if (first != second)
		return first > second ? -1 : 1;
	return strcmp(a->function->name, b->function->name);
}

/* It recurses no deeper than CALLS_MAX_DEPTH. */
static void sum_up(struct tree_node *node)
{
	node->total = node->own;
	for (struct tree_node *child = node->child; child; child = child->sibling) {
		sum_up(child);
		split_add(&node->total, &child->total);
	}
	LL_SORT2(node->child, compare_nodes, sibling);
}

void tree_finish(struct tree *tree)
{
	sum_up(&tree->root);
	if (tree->folded)
		warning("there are more than %d call paths, so %" PRIu64
			" call%s on the lightest count as their callers' own time; narrow with -f, --depth or --time",
			TREE_MAX_NODES, tree->folded, plural(tree->folded));
}

struct tree_node *tree_next(const struct tree_node *node)
{
	if (node->child)
		return node->child;
	while (node && !node->sibling)
		node = node->parent;
	return node ? node->sibling : NULL;
}

void tree_clear(struct tree *tree)
{
	struct tree_entry *entry = tree->entries, *next;

	HASH_CLEAR(hh, tree->entries);
	for (; entry; entry = next) {
		next = entry->hh.next;
		free(entry);
	}
	*tree = (struct tree){};
}

static int heaviest_first(const void *one, const void *other)
{
	uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;

	return (a < b) - (a > b);
}

uint64_t tree_least_total(const struct tree *tree, size_t most)
{
	uint64_t *totals, least;
	size_t count = 0;

	if (tree->nr_nodes <= most)
		return 0;
	totals = xcalloc(tree->nr_nodes, sizeof(*totals));
	for (const struct tree_entry *entry = tree->entries; entry; entry = entry->hh.next)
		totals[count++] = split_sum(&entry->node.total);
	qsort(totals, count, sizeof(*totals), heaviest_first);
	least = totals[most] + 1;
	free(totals);
	return least;
}

static void prune_below(struct tree *tree, struct tree_node *parent, uint64_t least)
{
	struct tree_node **link = &parent->child, *node;
	struct tree_entry *entry;

	parent->recent = parent->follower = NULL;
	while ((node = *link)) {
		bool is_light = split_sum(&node->total) < least;

		prune_below(tree, node, least);
		/* A root has no caller that could take its time. */
		if (!is_light || node->child || node->nr_open || !parent->parent) {
			link = &node->sibling;
			continue;
		}
		*link = node->sibling;
		split_add(&parent->own, &node->own);
		entry = container_of(node, struct tree_entry, node);
		HASH_DEL(tree->entries, entry);
		free(entry);
		tree->nr_nodes--;
	}
}

void tree_make_room(struct tree *tree)
{
	sum_up(&tree->root);
	prune_below(tree, &tree->root, tree_least_total(tree, TREE_MAX_NODES / 2));
	/* The rest are open, and to try again for each new path would take for ever. */
	tree->frozen = tree->nr_nodes > TREE_MAX_NODES / 8 * 7;
}
