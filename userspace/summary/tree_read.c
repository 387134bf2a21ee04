// SPDX-License-Identifier: GPL-2.0
/*
 * Merges a recording's calls into a tree. If there are too many paths, the first pass only
 * finds the heaviest, by pruning as it goes, and a second one counts exactly what is on them.
 */

#include "summary/tree.h"

struct pass {
	struct tree *tree;
	struct tree_reader reader;
	const struct recording *recording;
	bool frames_tell_stacks;
	bool pruned;
};

/*
 * The kernel has switched stacks, and made several calls, before its tracepoint says that a
 * handler begins. Of a recording made with BPF, only the tracepoint is known.
 */
static bool begins_handler(const struct pass *pass, const struct call *call)
{
	if (pass->frames_tell_stacks && call_changes_stack(call, pass->recording))
		return true;
	if (!call->in_interrupt || call->parent->in_interrupt)
		return false;
	for (call = call->parent; pass->frames_tell_stacks && call; call = call->parent)
		if (call_changes_stack(call, pass->recording))
			return false;
	return true;
}

static struct tree_node *root_of(const struct pass *pass, const struct call *call)
{
	if (!pass->reader.root_of)
		return &pass->tree->root;
	return pass->reader.root_of(pass->reader.context, call);
}

/* Goes down from @node through the callers that lie between it and @call, by the call's stack. */
static struct tree_node *below_callers(const struct pass *pass, struct tree_node *node,
				       const struct call *call, const struct call *parent)
{
	const struct caller *callers[XTRACE_MAX_CALLERS];
	size_t count = call_stack(call, pass->recording, callers), depth = 0;

	while (depth < count && !(parent && callers[depth]->function == parent->function))
		depth++;
	/* A parent that has jumped away is not on the stack, so nothing tells where it was. */
	if (parent && !parent->function->of_program && depth == count)
		return node;
	while (node && depth--)
		if (callers[depth]->function)
			node = tree_child(pass->tree, node, callers[depth]->function);
	return node;
}

static void begin_call(void *context, struct call *call)
{
	struct pass *pass = context;
	struct tree *tree = pass->tree;
	const struct call *caller = call->parent && !begins_handler(pass, call) ? call->parent :
										  NULL;
	struct tree_node *parent, *node;

	/* More for the call's root, and its stack. */
	if (tree->nr_nodes + 1 + (call->planned ? XTRACE_MAX_CALLERS : 0) >= TREE_MAX_NODES &&
	    !tree->frozen) {
		tree_make_room(tree);
		pass->pruned = true;
	}
	parent = caller ? caller->data : root_of(pass, call);
	if (call->planned)
		parent = below_callers(pass, parent, call, caller);
	node = parent ? tree_child(tree, parent, call->function) : NULL;
	if (node)
		node->nr_open++;
	call->data = node;
}

static struct tree_node *nearest_node(const struct pass *pass, const struct call *call)
{
	while (!call->data && call->parent && !begins_handler(pass, call))
		call = call->parent;
	return call->data ?: root_of(pass, call) ?: &pass->tree->root;
}

static void end_call(void *context, struct call *call)
{
	const struct pass *pass = context;
	struct tree_node *node = call->data;

	if (node) {
		node->nr_open--;
		node->calls += call->ending == CALL_COMPLETE;
		node->incomplete += call->ending != CALL_COMPLETE && !call->continued;
	} else {
		node = nearest_node(pass, call);
		pass->tree->folded++;
	}
	split_add(&node->own, &call->own);
	if (pass->reader.end)
		pass->reader.end(pass->reader.context, call);
}

static void take_mark(void *context, const struct mark *mark)
{
	const struct pass *pass = context;

	if (pass->reader.mark)
		pass->reader.mark(pass->reader.context, mark);
}

static void forget_counts(struct tree *tree)
{
	for (struct tree_node *node = &tree->root; node; node = tree_next(node)) {
		node->calls = node->incomplete = 0;
		node->own = (struct split){};
	}
	tree->folded = 0;
}

void tree_read(struct tree *tree, struct source *source, const struct calls_options *options,
	       const struct tree_reader *reader)
{
	static const struct calls_ops ops = {
		.begin = begin_call,
		.end = end_call,
		.mark = take_mark,
		.any_order = true,
	};
	struct pass pass = {
		.tree = tree,
		.reader = *reader,
		.frames_tell_stacks = recording_frames(source->recording) == FRAMES_STACK_POINTER,
		.recording = source->recording,
	};

	recording_adopt_callers(source->recording);
	calls_read(source, options, &ops, &pass);
	if (pass.pruned) {
		tree->frozen = true;
		forget_counts(tree);
		pass.reader.end = NULL;
		pass.reader.mark = NULL;
		calls_read(source, options, &ops, &pass);
	}
	tree_finish(tree);
}
