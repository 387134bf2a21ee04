// SPDX-License-Identifier: GPL-2.0
/* An explanation for scripts. */
#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"
#include "view/explain/explain.h"

/* The worst call's tree leaves out what took less than this part of it. */
#define LEAST_PART 100

static const char *chief_name(const struct cause *cause, enum state state)
{
	const struct culprit *chief = culprits_chief(cause->culprits, state, NULL);

	return chief ? chief->name : NULL;
}

static json_t *cause_json(const struct explanation *explanation, const struct cause *cause)
{
	const struct recorded_function *innermost = path_innermost(&cause->path);
	json_t *object = json_pack("{so ss sI so so}", "path", path_json(&cause->path), "state",
				   state_name(cause->state), "extra_ns", (json_int_t)cause->extra,
				   "woken_by", json_text(chief_name(cause, STATE_SLEEPING)),
				   "interrupt", json_text(chief_name(cause, STATE_INTERRUPT)));

	if (explanation->question->with_source)
		json_object_update_new(object,
				       json_pack("{so sI}", "file", json_text(innermost->file),
						 "line", (json_int_t)innermost->line));
	return object;
}

static json_t *tree_json(const struct tree_node *node, uint64_t least)
{
	const uint64_t *ns = node->total.ns;
	json_t *callees = json_array();

	for (const struct tree_node *child = node->child; child; child = child->sibling)
		if (split_sum(&child->total) > least)
			json_array_append_new(callees, tree_json(child, least));
	return json_pack("{so sI sI sI sI sI so}", "name", json_text(node->function->name), "calls",
			 (json_int_t)node->calls, "total_ns", (json_int_t)split_sum(&node->total),
			 "sleeping_ns", (json_int_t)ns[STATE_SLEEPING], "runnable_ns",
			 (json_int_t)ns[STATE_RUNNABLE], "interrupt_ns",
			 (json_int_t)ns[STATE_INTERRUPT], "children", callees);
}

static json_t *worst_json(const struct explanation *explanation)
{
	int64_t duration = group_duration(&explanation->worst);

	return json_pack("{so sI sI sI sI so}", "task", json_text(explanation->worst_thread.name),
			 "tid", (json_int_t)explanation->worst_thread.tid, "cpu",
			 (json_int_t)explanation->worst_cpu, "start_ns",
			 (json_int_t)explanation->worst_start, "duration_ns", (json_int_t)duration,
			 "tree",
			 tree_json(explanation->worst.tree.root.child, duration / LEAST_PART));
}

json_t *explain_json(const struct explanation *explanation)
{
	json_t *causes = json_array();

	for (size_t i = 0; i < explanation->nr_causes; i++)
		json_array_append_new(causes, cause_json(explanation, &explanation->causes[i]));
	/* clang-format off */
	return json_pack("{so sI sI sI sI sI sI so so}",
			     "function", json_text(explanation->question->name),
			     "calls", (json_int_t)explanation->calls,
			     "incomplete", (json_int_t)explanation->incomplete,
			     "typical_calls", (json_int_t)explanation->typical.calls,
			     "slow_calls", (json_int_t)explanation->slow.calls,
			     "typical_ns", (json_int_t)group_duration(&explanation->typical),
			     "slow_ns", (json_int_t)group_duration(&explanation->slow),
			     "causes", causes,
			     "worst", worst_json(explanation));
	/* clang-format on */
}

void explain_print_csv(const struct explanation *explanation)
{
	static const struct column columns[] = {
		{ "path", NULL, COLUMN_TEXT },	       { "state", NULL, COLUMN_TEXT },
		{ "extra_ns", NULL, COLUMN_DURATION }, { "woken_by", NULL, COLUMN_TEXT },
		{ "interrupt", NULL, COLUMN_TEXT },
	};
	struct table *table = table_new(columns, ARRAY_SIZE(columns));

	for (size_t i = 0; i < explanation->nr_causes; i++) {
		const struct cause *cause = &explanation->causes[i];
		char *path = path_text(&cause->path);

		table_add_text(table, path);
		table_add_text(table, state_name(cause->state));
		table_add_number(table, cause->extra);
		table_add_text(table, chief_name(cause, STATE_SLEEPING));
		table_add_text(table, chief_name(cause, STATE_INTERRUPT));
		free(path);
	}
	table_print(table, OUTPUT_CSV);
	table_free(table);
}
