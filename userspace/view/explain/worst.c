// SPDX-License-Identifier: GPL-2.0
/* The slowest call's tree, on the screen. */
#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "view/explain/canvas.h"

#define TREE_COLUMN 27
#define MOST_INDENT 20
/* A callee with this much of its caller's time can share its line. */
#define CHAIN_PERCENT 90

static bool matters(const struct screen *screen, const struct tree_node *node)
{
	return node && split_sum(&node->total) >= screen->least;
}

/* What a node has in @state besides the callees that are shown. */
static uint64_t time_left(const struct screen *screen, const struct tree_node *node,
			  enum state state)
{
	uint64_t ns = node->total.ns[state];

	for (node = node->child; matters(screen, node); node = node->sibling)
		ns -= node->total.ns[state];
	return ns;
}

static bool continues_chain(const struct screen *screen, const struct tree_node *node)
{
	uint64_t total = split_sum(&node->total);
	uint64_t inner = node->child ? split_sum(&node->child->total) : 0;

	return screen->chain_lines && matters(screen, node->child) &&
	       inner >= total / 100 * CHAIN_PERCENT && total - inner < screen->least;
}

static void put_times(struct screen *screen, uint64_t ns, const char *typical, const char *calls,
		      int indent)
{
	put(screen, "%8s %8s %7s%*s", format_duration((int64_t)ns).text, typical, calls, indent + 2,
	    "");
}

/* Running, or being an interrupt's handler, goes without saying if a call did nothing else. */
static void put_states(struct screen *screen, const struct tree_node *node, int indent)
{
	for (enum state state = 0; state < NR_STATES; state++) {
		uint64_t ns = time_left(screen, node, state);
		bool is_work = state == STATE_RUNNING ||
			       (state == STATE_INTERRUPT && !node->total.ns[STATE_RUNNING]);

		if (ns < screen->least || (is_work && split_sum(&node->total) - ns < screen->least))
			continue;
		put_times(screen, ns, "", "", indent);
		put_state(screen, state);
		put_culprit(screen, state, node->data);
		put(screen, "\n");
	}
}

static void put_tree(struct screen *screen, const struct tree_node *node, struct tree_node *typical,
		     int indent)
{
	struct explanation *explanation = screen->explanation;
	uint64_t usual = typical ? split_sum(&typical->total) : 0;
	struct path chain = {};

	put_times(screen, split_sum(&node->total),
		  typical ? format_duration(group_mean(&explanation->typical, usual)).text : "-",
		  format_count((int64_t)node->calls).text, indent);
	path_append(&chain, node->function);
	while (continues_chain(screen, node)) {
		node = node->child;
		typical = typical_child(explanation, typical, node);
		path_append(&chain, node->function);
	}
	put_path(screen, &chain, TREE_COLUMN + indent, screen->chain_lines);
	path_clear(&chain);

	indent = MIN(indent + 2, MOST_INDENT);
	put_states(screen, node, indent);
	for (node = node->child; matters(screen, node); node = node->sibling)
		put_tree(screen, node, typical_child(explanation, typical, node), indent);
}

/* Gives up the small calls, then the middle of each chain, then ever larger calls. */
static void put_folded_tree(struct screen *screen, int last_line)
{
	static const struct {
		int percent;
		int chain_lines;
	} folds[] = {
		{ 1, 0 },  { 3, 0 },  { 3, 3 },	 { 5, 3 },  { 5, 2 },  { 10, 2 },
		{ 10, 1 }, { 15, 1 }, { 25, 1 }, { 50, 1 }, { 90, 1 }, { 101, 1 },
	};
	struct explanation *explanation = screen->explanation;
	const struct tree_node *top = explanation->worst.tree.root.child;
	struct tree_node *typical = typical_child(explanation, &explanation->typical.tree.root,
						  top);

	for (size_t i = 0; i < ARRAY_SIZE(folds); i++) {
		struct screen trial;

		screen->least = known_time(top) / 100 * folds[i].percent + 1;
		screen->chain_lines = folds[i].chain_lines;
		trial = *screen;
		trial.out = NULL;
		put_tree(&trial, top, typical, 0);
		if (trial.lines <= last_line)
			break;
	}
	put_tree(screen, top, typical, 0);
}

void put_worst(struct screen *screen, int last_line)
{
	const struct explanation *explanation = screen->explanation;
	uint64_t from_us = explanation->worst_start / NSEC_PER_USEC;
	uint64_t to_us = explanation->worst_end / NSEC_PER_USEC + 1;

	put(screen, "The slowest call, by ");
	put_text(screen, explanation->worst_thread.name);
	put(screen, " (%u) on CPU %u: --time %.6fs,%.6fs\n", explanation->worst_thread.tid,
	    explanation->worst_cpu, (double)from_us / 1e6, (double)to_us / 1e6);
	put(screen, "%s%8s %8s %7s  %s%s\n", colour(COLOUR_DIM), "Time", "Typical", "Calls",
	    "Function", colour(COLOUR_RESET));
	put_folded_tree(screen, last_line);
}
