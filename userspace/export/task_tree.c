// SPDX-License-Identifier: GPL-2.0
#include "export/task_tree.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "view/label.h"

struct named_task {
	char name[sizeof(((struct thread *)NULL)->name)];
	struct recorded_function function;
	UT_hash_handle hh;
};

static struct tree_node *task_node(void *context, const struct call *call)
{
	const struct thread *thread = call->thread;
	struct task_tree *tree = context;
	struct named_task *task;

	HASH_FIND_STR(tree->tasks, thread->name, task);
	if (!task) {
		task = xcalloc(1, sizeof(*task));
		memcpy(task->name, thread->name, sizeof(task->name));
		task->function.name = text_printable(*task->name ? task->name : "(unnamed)");
		HASH_ADD_STR(tree->tasks, name, task);
	}
	return tree_child(&tree->tree, &tree->tree.root, &task->function);
}

static void end_call(void *context, struct call *call)
{
	struct task_tree *tree = context;

	if (tree->profile)
		profile_add(tree->profile, call);
}

static void add_mark(void *context, const struct mark *mark)
{
	struct task_tree *tree = context;

	if (tree->profile)
		profile_add_mark(tree->profile, mark);
}

void task_tree_read(struct task_tree *tree, const struct export_job *job)
{
	tree->recording = job->source->recording;
	tree_read(&tree->tree, job->source, job->options,
		  &(struct tree_reader){ task_node, end_call, add_mark, tree });

	/* Only now: reading adds the functions whose names a damaged file has lost. */
	tree->nr_ids = tree->recording->nr_ids;
	for (struct named_task *task = tree->tasks; task; task = task->hh.next)
		task->function.id = tree->nr_ids++;
}

void task_tree_clear(struct task_tree *tree)
{
	for (struct named_task *task = tree->tasks; task; task = task->hh.next)
		free((char *)task->function.name);
	HASH_FREE_ALL(tree->tasks);
	tree_clear(&tree->tree);
}

const char *task_tree_name(const struct task_tree *tree, const struct tree_node *node)
{
	if (task_tree_is_task(node))
		return node->function->name;
	return function_name(tree->recording, node->function);
}
