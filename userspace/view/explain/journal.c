// SPDX-License-Identifier: GPL-2.0
#include "view/explain/journal.h"

#include "base/memory.h"
#include "view/explain/culprit.h"

/* More than calls can nest. */
#define MOST_LINES (2 * (size_t)CALLS_MAX_DEPTH)

struct journal_line {
	const struct recorded_function *function;
	uint32_t parent; /* its index, which counts from 1; 0 in the subject's line */
	uint8_t ending;
	bool folded; /* the tree was full, so @node is a caller's */
	struct split own;
	struct culprit *culprits;
	struct tree_node *node;
};

/*
 * An incomplete call has no times, and is left out with all that is inside it; but for what was
 * filed while it was still open, because the journal was full.
 */
static void file_line(struct tree *tree, struct journal_line *line,
		      const struct journal_line *caller)
{
	struct tree_node *parent = caller ? caller->node : &tree->root, *node = NULL;

	line->node = NULL;
	if (!parent || (line->ending != CALL_COMPLETE && line->ending != CALL_OPEN))
		return;
	if (!caller || !caller->folded)
		node = tree_child(tree, parent, line->function);
	line->folded = !node;
	line->node = node ?: parent;
	if (line->ending == CALL_COMPLETE) {
		line->node->calls += !line->folded;
		split_add(&line->node->own, &line->own);
	}
	if (line->culprits)
		line->node->data = culprits_add_all(line->node->data, line->culprits);
}

static void file_lines(struct journal *journal, struct tree *tree)
{
	for (size_t i = 0; i < journal->nr_lines; i++) {
		struct journal_line *line = &journal->lines[i];

		if (tree)
			file_line(tree, line,
				  line->parent ? &journal->lines[line->parent - 1] : NULL);
		if (line->culprits)
			culprits_free(line->culprits);
	}
	journal->nr_lines = 0;
}

static inline void add_line(struct journal *journal, struct call *call)
{
	struct journal_line *line = &journal->lines[journal->nr_lines++];

	line->function = call->function;
	line->parent = call->parent ? call->parent->index : 0;
	line->ending = CALL_OPEN;
	line->culprits = NULL;
	call->index = journal->nr_lines;
}

static void add_open_calls(struct journal *journal, struct call *call)
{
	if (!call || !call->index)
		return;
	add_open_calls(journal, call->parent);
	add_line(journal, call);
}

static void make_room(struct journal *journal, struct call *innermost)
{
	if (journal->capacity < MOST_LINES) {
		journal->capacity = MAX(2 * journal->capacity, 16);
		journal->lines = xreallocarray(journal->lines, journal->capacity,
					       sizeof(*journal->lines));
		return;
	}
	file_lines(journal, &journal->earlier);
	add_open_calls(journal, innermost);
}

void journal_begin(struct journal *journal, struct call *call)
{
	if (journal->nr_lines == journal->capacity)
		make_room(journal, call->parent);
	add_line(journal, call);
}

void journal_end(struct journal *journal, const struct call *call)
{
	struct journal_line *line = &journal->lines[call->index - 1];

	line->ending = call->ending;
	split_copy(&line->own, &call->own);
}

void journal_pause(struct journal *journal, const struct pause *pause)
{
	struct journal_line *line = &journal->lines[pause->call->index - 1];
	char name[PAUSE_CAUSE_SIZE];

	line->culprits = culprits_add(line->culprits, pause->state,
				      pause_cause(journal->recording, pause, name),
				      pause->end - pause->start);
}

void journal_close(struct journal *journal, struct tree *tree)
{
	if (!journal->earlier.nr_nodes) {
		file_lines(journal, tree);
		return;
	}
	file_lines(journal, tree ? &journal->earlier : NULL);
	if (tree) {
		tree_finish(&journal->earlier);
		culprit_tree_add(tree, &journal->earlier);
	}
	culprit_tree_clear(&journal->earlier);
}

void journal_free(struct journal *journal)
{
	free(journal->lines);
	free(journal);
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

void culprit_tree_add(struct tree *tree, const struct tree *from)
{
	add_node(tree, &tree->root, &from->root);
}

void culprit_tree_clear(struct tree *tree)
{
	for (struct tree_node *node = &tree->root; node; node = tree_next(node))
		culprits_free(node->data);
	tree_clear(tree);
}
