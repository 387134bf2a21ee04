// SPDX-License-Identifier: GPL-2.0
/* Sorts a function's calls into typical and slow, and merges each group into a tree. */
#include <xtrace/netlink.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "summary/histogram.h"
#include "view/explain/explain.h"

#define DEFAULT_SLOWEST (PARTS_PER_WHOLE / 100)
/* Typical calls lie between these percentiles of those that are not slow. */
#define TYPICAL_FROM 40
#define TYPICAL_TO 60

struct gathering {
	struct explanation *explanation;

	/* What the first pass finds. */
	struct histogram latency;
	uint64_t worst_serial;
	uint64_t triggers;
	uint64_t triggers_without_call;

	/* The groups, as buckets of @latency. Only some calls of the slow one's first are slow. */
	unsigned int typical_first;
	unsigned int typical_last;
	unsigned int slow_first;
	uint64_t slow_in_first;
};

/* A recursive call is part of the outermost. */
static bool is_subject(const struct gathering *gathering, const struct call *call)
{
	const bool *functions = gathering->explanation->question->functions;

	if (!functions[call->function->id])
		return false;
	for (call = call->parent; call; call = call->parent)
		if (functions[call->function->id])
			return false;
	return true;
}

static void survey_call(void *context, struct call *call)
{
	struct gathering *gathering = context;

	if (!is_subject(gathering, call))
		return;
	if (call->ending != CALL_COMPLETE) {
		gathering->explanation->incomplete++;
		return;
	}
	if (!gathering->latency.count || call->duration > gathering->latency.max)
		gathering->worst_serial = call->serial;
	histogram_add(&gathering->latency, call->duration);
}

static void survey_mark(void *context, const struct mark *mark)
{
	struct gathering *gathering = context;

	if (mark->kind != MARK_TRIGGER || mark->detail != XTRACE_TRIGGER_SLOWER ||
	    !gathering->explanation->question->functions[mark->function->id])
		return;
	if (mark->has_call)
		gathering->triggers++;
	else
		gathering->triggers_without_call++;
}

/* Among a hundred other slow calls, the one that a trigger caught would count for little. */
static uint64_t count_slow(const struct gathering *gathering)
{
	struct explanation *explanation = gathering->explanation;
	const struct explain_question *question = explanation->question;
	uint64_t parts = question->slowest_parts ?: DEFAULT_SLOWEST;
	uint64_t slow = question->slowest ?: explanation->calls * parts / PARTS_PER_WHOLE;

	explanation->by_trigger = gathering->triggers && !question->slowest &&
				  !question->slowest_parts;
	if (explanation->by_trigger)
		slow = gathering->triggers;
	return MAX(1, MIN(slow, explanation->calls - 1));
}

static void bound_groups(struct gathering *gathering)
{
	const struct histogram *latency = &gathering->latency;
	uint64_t slow = count_slow(gathering), others = latency->count - slow;
	unsigned int first = histogram_bucket(histogram_at_rank(latency, others + 1));
	unsigned int last = histogram_bucket(latency->max);

	gathering->slow_first = first;
	/* The worst call takes its place whenever it comes. */
	gathering->slow_in_first = slow - (first == last);
	for (unsigned int bucket = first + 1; bucket <= last; bucket++)
		gathering->slow_in_first -= histogram_bucket_count(latency, bucket);
	gathering->typical_first =
		histogram_bucket(histogram_at_rank(latency, others * TYPICAL_FROM / 100 + 1));
	gathering->typical_last =
		histogram_bucket(histogram_at_rank(latency, others * TYPICAL_TO / 100 + 1));
}

static struct call_group *choose_group(struct gathering *gathering, const struct call *call)
{
	struct explanation *explanation = gathering->explanation;
	unsigned int bucket = histogram_bucket(call->duration);

	if (call->serial == gathering->worst_serial) {
		explanation->worst_thread = *call->thread;
		explanation->worst_start = call->start;
		explanation->worst_end = call->end;
		explanation->worst_cpu = call->cpu;
		return &explanation->worst;
	}
	if (bucket > gathering->slow_first)
		return &explanation->slow;
	if (bucket == gathering->slow_first && gathering->slow_in_first) {
		gathering->slow_in_first--;
		return &explanation->slow;
	}
	if (bucket >= gathering->typical_first && bucket <= gathering->typical_last)
		return &explanation->typical;
	return NULL;
}

/* A call's data is its node, and its thread's is the group. A call without one is left out. */
static void gather_begin(void *context, struct call *call)
{
	struct call_group *group = call->thread->data;

	if (call->ending != CALL_COMPLETE)
		return;
	if (call->parent && call->parent->data) {
		call->data = tree_child(&group->tree, call->parent->data, call->function);
	} else if (is_subject(context, call)) {
		group = choose_group(context, call);
		if (!group)
			return;
		call->thread->data = group;
		call->data = tree_child(&group->tree, &group->tree.root, call->function);
		group->calls += call->data != NULL;
	}
}

static void gather_end(void *context, struct call *call)
{
	struct tree_node *node = call->data;

	(void)context;
	if (node) {
		node->calls++;
		split_add(&node->own, &call->own);
	} else if (call->ending == CALL_COMPLETE && call->parent && call->parent->data) {
		/* The tree is full. */
		node = call->parent->data;
		split_add(&node->own, &call->time);
	}
}

static void gather_pause(void *context, const struct pause *pause)
{
	struct tree_node *node = pause->call ? pause->call->data : NULL;
	char name[PAUSE_CAUSE_SIZE];

	(void)context;
	if (node && pause->state != STATE_RUNNABLE)
		node->data = culprits_add(node->data, pause->state, pause_cause(pause, name),
					  pause->end - pause->start);
}

static void merge(struct tree *tree, struct tree_node *into, const struct tree_node *from)
{
	into->calls += from->calls;
	split_add(&into->own, &from->own);
	into->data = culprits_add_all(into->data, from->data);
	for (from = from->child; from; from = from->sibling) {
		struct tree_node *child = tree_child(tree, into, from->function);

		if (child)
			merge(tree, child, from);
		else
			split_add(&into->own, &from->total);
	}
}

static void warn_of_partial_trigger(const struct recording *recording)
{
	if (recording->info.last)
		warning("a call that met the trigger began before the snapshot: --last cut it off at %s; take a longer one",
			format_duration((int64_t)recording->info.last).text);
	else
		warning("a call that met the trigger is not whole in the recording; record with a larger -m, or fewer functions");
}

bool explain_gather(struct explanation *explanation, const struct explain_question *question)
{
	static const struct calls_ops survey_ops = { .end = survey_call, .mark = survey_mark };
	static const struct calls_ops gather_ops = {
		.begin = gather_begin,
		.end = gather_end,
		.pause = gather_pause,
		.foresee = true,
	};
	struct gathering gathering = { .explanation = explanation };

	*explanation = (struct explanation){ .question = question };
	calls_read(question->source, question->options, &survey_ops, &gathering);
	if (gathering.triggers_without_call)
		warn_of_partial_trigger(question->source->recording);
	explanation->calls = gathering.latency.count;
	if (!explanation->calls)
		return false;
	bound_groups(&gathering);
	histogram_clear(&gathering.latency);

	calls_read(question->source, question->options, &gather_ops, &gathering);
	tree_finish(&explanation->worst.tree);
	merge(&explanation->slow.tree, &explanation->slow.tree.root, &explanation->worst.tree.root);
	explanation->slow.calls += explanation->worst.calls;
	tree_finish(&explanation->slow.tree);
	tree_finish(&explanation->typical.tree);
	return true;
}

static void clear_group(struct call_group *group)
{
	for (struct tree_node *node = &group->tree.root; node; node = tree_next(node))
		culprits_free(node->data);
	tree_clear(&group->tree);
}

void explain_clear(struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->nr_causes; i++) {
		path_clear(&explanation->causes[i].path);
		culprits_free(explanation->causes[i].culprits);
	}
	free(explanation->causes);
	clear_group(&explanation->typical);
	clear_group(&explanation->slow);
	clear_group(&explanation->worst);
}

static void remember_trigger(void *context, const struct mark *mark)
{
	const struct recorded_function **function = context;

	if (mark->kind == MARK_TRIGGER && !*function)
		*function = mark->function;
}

const struct recorded_function *explain_find_trigger(struct source *source,
						     const struct calls_options *options)
{
	static const struct calls_ops ops = { .mark = remember_trigger };
	const struct recorded_function *function = NULL;

	calls_read(source, options, &ops, &function);
	return function;
}
