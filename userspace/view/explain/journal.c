// SPDX-License-Identifier: GPL-2.0
#include "view/explain/journal.h"

#include "base/memory.h"
#include "view/explain/wait.h"

/* More than calls can nest. */
#define MOST_LINES (2 * (size_t)CALLS_MAX_DEPTH)
#define MOST_WAITS 4096

struct journal_line {
	const struct recorded_function *function;
	uint32_t parent; /* its index, which counts from 1; 0 in the subject's line */
	uint8_t ending;
	bool folded; /* the tree was full, so @node is a caller's */
	bool in_interrupt;
	struct split own;
	struct tree_node *node;
};

struct journal_wait {
	struct wait wait;
	uint32_t line; /* its index */
};

/* An incomplete call has no time of its own: that is its caller's. */
static void file_line(struct tree *tree, struct journal_line *line,
		      const struct journal_line *caller)
{
	struct tree_node *parent = caller ? caller->node : &tree->root, *node = NULL;

	if (!caller || !caller->folded)
		node = tree_child(tree, parent, line->function);
	line->folded = !node;
	line->node = node ?: parent;
	if (line->ending == CALL_COMPLETE) {
		line->node->calls += !line->folded;
		split_add(&line->node->own, &line->own);
	}
}

static void file_all(struct journal *journal, struct tree *tree)
{
	for (size_t i = 0; i < journal->nr_lines; i++) {
		struct journal_line *line = &journal->lines[i];

		file_line(tree, line, line->parent ? &journal->lines[line->parent - 1] : NULL);
	}
	for (size_t i = 0; i < journal->nr_waits; i++) {
		struct tree_node *node = journal->lines[journal->waits[i].line - 1].node;

		node->data = wait_follow(&journal->waits[i].wait, journal->history, node->data);
	}
}

static inline void add_line(struct journal *journal, struct call *call)
{
	struct journal_line *line = &journal->lines[journal->nr_lines++];

	line->function = call->function;
	line->parent = call->parent ? call->parent->index : 0;
	line->ending = CALL_OPEN;
	line->in_interrupt = call->in_interrupt;
	call->index = journal->nr_lines;
}

static void add_open_calls(struct journal *journal, struct call *call)
{
	if (!call || !call->index)
		return;
	add_open_calls(journal, call->parent);
	add_line(journal, call);
}

static void file_early(struct journal *journal, struct call *innermost)
{
	file_all(journal, &journal->earlier);
	journal->nr_lines = journal->nr_waits = 0;
	add_open_calls(journal, innermost);
}

static void make_room(struct journal *journal, struct call *innermost)
{
	if (journal->capacity < MOST_LINES) {
		journal->capacity = MAX(2 * journal->capacity, 16);
		journal->lines = xreallocarray(journal->lines, journal->capacity,
					       sizeof(*journal->lines));
		return;
	}
	file_early(journal, innermost);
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
	if (journal->nr_waits == MOST_WAITS) {
		file_early(journal, pause->call);
	} else if (journal->nr_waits == journal->waits_capacity) {
		journal->waits_capacity = MAX(2 * journal->waits_capacity, 4);
		journal->waits = xreallocarray(journal->waits, journal->waits_capacity,
					       sizeof(*journal->waits));
	}
	journal->waits[journal->nr_waits++] =
		(struct journal_wait){ wait_of(journal->history, pause), pause->call->index };
}

void journal_close(struct journal *journal, struct call_group *group)
{
	if (group && journal->earlier.nr_nodes) {
		file_all(journal, &journal->earlier);
		tree_finish(&journal->earlier);
		group_add_tree(group, &journal->earlier);
	} else if (group) {
		group->calls++;
		file_all(journal, &group->tree);
		for (size_t i = 0; i < journal->nr_lines; i++)
			if (journal->lines[i].in_interrupt == journal->lines->in_interrupt)
				group_note_callee(group, journal->lines[i].function);
	}
	if (journal->earlier.nr_nodes)
		culprit_tree_clear(&journal->earlier);
	journal->nr_lines = journal->nr_waits = 0;
}

void journal_free(struct journal *journal)
{
	free(journal->lines);
	free(journal->waits);
	free(journal);
}
