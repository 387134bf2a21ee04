// SPDX-License-Identifier: GPL-2.0
#include "export/timeline.h"

#include "base/memory.h"
#include "base/text.h"
#include "view/fields.h"
#include "view/label.h"

#define MOST_SLICES 4000

struct slice {
	uint64_t length;
	json_t *json;
};

struct timeline {
	const struct explanation *explanation;
	const struct recording *recording;
	bool found; /* the worst call has begun */
	uint64_t shortest, omitted;
	size_t nr_slices;
	struct slice slices[2 * MOST_SLICES];
};

static int compare_lengths(const void *one, const void *other)
{
	uint64_t a = ((const struct slice *)one)->length, b = ((const struct slice *)other)->length;

	return (a < b) - (a > b);
}

/* No callee is longer than its caller, so none is kept without it. */
static void drop_shortest(struct timeline *timeline)
{
	struct slice *slices = timeline->slices;

	if (timeline->nr_slices <= MOST_SLICES)
		return;
	qsort(slices, timeline->nr_slices, sizeof(*slices), compare_lengths);
	timeline->shortest = slices[MOST_SLICES].length + 1;
	while (timeline->nr_slices && slices[timeline->nr_slices - 1].length < timeline->shortest) {
		json_decref(slices[--timeline->nr_slices].json);
		timeline->omitted++;
	}
}

static bool has_room(struct timeline *timeline, uint64_t length)
{
	if (timeline->nr_slices == ARRAY_SIZE(timeline->slices))
		drop_shortest(timeline);
	timeline->omitted += length < timeline->shortest;
	return length >= timeline->shortest;
}

static void add_slice(struct timeline *timeline, size_t depth, uint64_t start, uint64_t end,
		      enum state state, const char *name, const char *detail)
{
	timeline->slices[timeline->nr_slices++] = (struct slice){
		end - start,
		json_pack("[IIIsoo]", (json_int_t)depth,
			  (json_int_t)(start - timeline->explanation->worst_start),
			  (json_int_t)(end - start), state_name(state), json_text(name),
			  json_text(detail)),
	};
}

/* "(fd=3) = 12". The caller frees it. */
static char *call_detail(const struct recording *recording, const struct call *call)
{
	struct fields fields = fields_of_call(recording, call);
	struct value result;
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		die("out of memory");
	if (call->arguments || call->planned) {
		putc('(', out);
		fields_print(out, &fields, 0, fields.nr_arguments + fields.nr_values);
		putc(')', out);
	}
	if (value_result(call->function, call->result, &result)) {
		fputs(" = ", out);
		value_print(out, &result);
	}
	if (call->ending != CALL_COMPLETE)
		fprintf(out, " (incomplete: %s)", call_ending_name(call->ending));
	fclose(out);
	return text;
}

/* A call's index is its depth in the worst call, plus one; or 0 outside that. */
static void begin_call(void *context, struct call *call)
{
	struct timeline *timeline = context;
	const struct explanation *explanation = timeline->explanation;

	if (call->parent && call->parent->index) {
		call->index = call->parent->index + 1;
	} else if (!timeline->found && call->start == explanation->worst_start && !call->reopened &&
		   call->thread->key == explanation->worst_thread.key &&
		   explanation->question->functions[call->id]) {
		call->index = 1;
		timeline->found = true;
	}
}

static void end_call(void *context, struct call *call)
{
	struct timeline *timeline = context;
	char *detail;

	if (!call->index || !has_room(timeline, call->end - call->start))
		return;
	detail = call_detail(timeline->recording, call);
	add_slice(timeline, call->index - 1, call->start, call->end,
		  call->in_interrupt ? STATE_INTERRUPT : STATE_RUNNING,
		  function_name(timeline->recording, call->function), detail);
	free(detail);
}

static void take_pause(void *context, const struct pause *pause)
{
	struct timeline *timeline = context;
	char cause[PAUSE_CAUSE_SIZE];

	if (pause->call && pause->call->index && has_room(timeline, pause->end - pause->start))
		add_slice(timeline, pause->call->index, MAX(pause->start, pause->call->start),
			  pause->end, pause->state, NULL,
			  pause_cause(timeline->recording, pause, cause));
}

json_t *timeline_json(const struct explanation *explanation)
{
	static const struct calls_ops ops = {
		.begin = begin_call,
		.end = end_call,
		.pause = take_pause,
	};
	struct calls_options options = *explanation->question->options;
	struct timeline *timeline = xcalloc(1, sizeof(*timeline));
	json_t *slices = json_array(), *object;

	timeline->explanation = explanation;
	timeline->recording = explanation->question->source->recording;
	if (explanation->worst_start > options.from)
		options.from = explanation->worst_start - 1;
	if (!options.to || explanation->worst_end < options.to)
		options.to = explanation->worst_end + 1;
	calls_read(explanation->question->source, &options, &ops, timeline);

	drop_shortest(timeline);
	for (size_t i = 0; i < timeline->nr_slices; i++)
		json_array_append_new(slices, timeline->slices[i].json);
	object = json_pack("{so sI}", "slices", slices, "omitted", (json_int_t)timeline->omitted);
	free(timeline);
	return object;
}
