// SPDX-License-Identifier: GPL-2.0
/* An explanation for scripts. */
#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"
#include "view/explain/explain.h"

/* The worst call's tree leaves out what took less than this part of it. */
#define LEAST_PART 100

static const struct recording *recording_of(const struct explanation *explanation)
{
	return explanation->question->source->recording;
}

static const char *chief_name(const struct explanation *explanation, const struct cause *cause,
			      enum role role, char text[PAUSE_CAUSE_SIZE])
{
	const struct actor *chief = culprits_chief(cause->culprits, role, NULL);

	return chief ? actor_label(recording_of(explanation), chief, text) : NULL;
}

static json_t *link_json(const struct explanation *explanation, const struct cause *cause,
			 const struct link *link)
{
	const struct actor *actor = &link->actor;
	char text[PAUSE_CAUSE_SIZE];
	json_t *object =
		json_pack("{so so sI}", "task",
			  json_text(actor_name(recording_of(explanation), actor, text)), "tid",
			  actor_is_interrupt(actor) ? json_null() : json_integer(actor->id),
			  "extra_ns", (json_int_t)link->extra);

	if (cause->state == STATE_SLEEPING)
		json_object_update_new(object,
				       json_pack("{so ss sI}", "path", path_json(&link->path),
						 "state", state_name(actor->state), "through_ns",
						 (json_int_t)link->through));
	return object;
}

static json_t *cause_json(const struct explanation *explanation, const struct cause *cause)
{
	const struct recorded_function *innermost = path_innermost(&cause->path);
	char waker[PAUSE_CAUSE_SIZE], interrupt[PAUSE_CAUSE_SIZE];
	/* clang-format off */
	json_t *object = json_pack("{so ss sI sI si so so}",
		"path", path_json(&cause->path),
		"state", state_name(cause->state),
		"extra_ns", (json_int_t)cause->extra,
		"gross_ns", (json_int_t)cause->gross,
		"percent", cause->percent,
		"woken_by", json_text(chief_name(explanation, cause, ROLE_WAKER, waker)),
		"interrupt", json_text(chief_name(explanation, cause, ROLE_INTERRUPTED, interrupt)));
	/* clang-format on */

	if (cause->state == STATE_SLEEPING || cause->state == STATE_RUNNABLE) {
		json_t *links = json_array();

		for (size_t i = 0; i < cause->chain.length; i++)
			json_array_append_new(links, link_json(explanation, cause,
							       &cause->chain.links[i]));
		json_object_set_new(object,
				    cause->state == STATE_SLEEPING ? "chain" : "ran_instead",
				    links);
	}
	if (explanation->question->with_source)
		json_object_update_new(object,
				       json_pack("{so sI}", "file", json_text(innermost->file),
						 "line", (json_int_t)innermost->line));
	return object;
}

static json_t *tree_json(const struct tree_node *node, uint64_t least)
{
	const uint64_t *ns = node->total.ns;
	json_t *callees = json_array(), *object;

	for (const struct tree_node *child = node->child; child; child = child->sibling)
		if (split_sum(&child->total) > least)
			json_array_append_new(callees, tree_json(child, least));
	object = json_pack("{so sI sI sI sI sI so}", "name", json_text(node->function->name),
			   "calls", (json_int_t)node->calls, "total_ns",
			   (json_int_t)split_sum(&node->total), "sleeping_ns",
			   (json_int_t)ns[STATE_SLEEPING], "runnable_ns",
			   (json_int_t)ns[STATE_RUNNABLE], "interrupt_ns",
			   (json_int_t)ns[STATE_INTERRUPT], "children", callees);
	if (ns[STATE_UNKNOWN])
		json_object_set_new(object, "unknown_ns",
				    json_integer((json_int_t)ns[STATE_UNKNOWN]));
	return object;
}

static json_t *worst_json(const struct explanation *explanation)
{
	const struct tree_node *top = explanation->worst.tree.root.child;
	int64_t duration = group_duration(&explanation->worst);

	return json_pack("{so sI sI sI sI so}", "task", json_text(explanation->worst_thread.name),
			 "tid", (json_int_t)explanation->worst_thread.tid, "cpu",
			 (json_int_t)explanation->worst_cpu, "start_ns",
			 (json_int_t)explanation->worst_start, "duration_ns", (json_int_t)duration,
			 "tree", tree_json(top, known_time(top) / LEAST_PART));
}

static json_t *differences_json(const struct explanation *explanation)
{
	json_t *array = json_array();

	for (size_t i = 0; i < explanation->nr_differences; i++) {
		const struct difference *each = &explanation->differences[i];

		json_array_append_new(
			array, json_pack("{so sO sO sb so}", "name", json_text(each->name), "slow",
					 each->slow, "typical", each->typical, "callee",
					 each->is_callee, "text", json_text(each->text)));
	}
	return array;
}

json_t *explain_json(const struct explanation *explanation)
{
	json_t *causes = json_array();

	for (size_t i = 0; i < explanation->nr_causes; i++)
		json_array_append_new(causes, cause_json(explanation, &explanation->causes[i]));
	/* clang-format off */
	return json_pack("{so sI sI sI sI sI sI so sI so so}",
			     "function", json_text(explanation->question->name),
			     "calls", (json_int_t)explanation->calls,
			     "incomplete", (json_int_t)explanation->incomplete,
			     "typical_calls", (json_int_t)explanation->typical.calls,
			     "slow_calls", (json_int_t)explanation->slow.calls,
			     "typical_ns", (json_int_t)group_duration(&explanation->typical),
			     "slow_ns", (json_int_t)group_duration(&explanation->slow),
			     "causes", causes,
			     "other_ns", (json_int_t)explanation->other,
			     "differs", differences_json(explanation),
			     "worst", worst_json(explanation));
	/* clang-format on */
}

void explain_print_csv(const struct explanation *explanation)
{
	static const struct column columns[] = {
		{ "path", NULL, COLUMN_TEXT },	       { "state", NULL, COLUMN_TEXT },
		{ "extra_ns", NULL, COLUMN_DURATION }, { "woken_by", NULL, COLUMN_TEXT },
		{ "interrupt", NULL, COLUMN_TEXT },    { "waited_for", NULL, COLUMN_TEXT },
	};
	struct table *table = table_new(columns, ARRAY_SIZE(columns));

	for (size_t i = 0; i < explanation->nr_causes; i++) {
		const struct cause *cause = &explanation->causes[i];
		const struct link *chief = chain_chief(&cause->chain);
		char *path = path_text(&cause->path), text[PAUSE_CAUSE_SIZE];

		table_add_text(table, path);
		table_add_text(table, state_name(cause->state));
		table_add_number(table, cause->extra);
		table_add_text(table, chief_name(explanation, cause, ROLE_WAKER, text));
		table_add_text(table, chief_name(explanation, cause, ROLE_INTERRUPTED, text));
		table_add_text(table,
			       chief ? actor_label(recording_of(explanation), &chief->actor, text) :
				       NULL);
		free(path);
	}
	table_print(table, OUTPUT_CSV);
	table_free(table);
}
