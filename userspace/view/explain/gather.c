// SPDX-License-Identifier: GPL-2.0
/* Sorts a function's calls into typical and slow, and merges each group into a tree. */
#include <xtrace/netlink.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "summary/histogram.h"
#include "view/explain/explain.h"
#include "view/explain/journal.h"

#define DEFAULT_SLOWEST (PARTS_PER_WHOLE / 100)
/* Typical calls lie between these percentiles of those that are not slow. */
#define TYPICAL_FROM 40
#define TYPICAL_TO 60

/* What tells a call from others in any pass. */
struct candidate {
	uint64_t duration, end;
	uint32_t thread;
};

/* What the first pass finds. */
struct survey {
	const bool *functions;
	struct histogram latency;
	struct candidate worst;
	uint64_t longest; /* by the clock */
	bool waited;	  /* some call slept, or was runnable */
	bool functions_changed;
	uint64_t incomplete;
	uint64_t triggers;
	uint64_t triggers_without_call;
};

struct gathering {
	struct explanation *explanation;
	struct survey survey;

	/* The groups, as buckets of the latency. Only some calls of the slow one's first are slow. */
	unsigned int typical_first;
	unsigned int typical_last;
	unsigned int slow_first;
	uint64_t slow_in_first;

	struct journal *spare;
};

/* A recursive call is part of the outermost. */
static inline bool is_subject(const struct survey *survey, const struct call *call)
{
	if (!survey->functions[call->id])
		return false;
	for (call = call->parent; call; call = call->parent)
		if (survey->functions[call->id])
			return false;
	return true;
}

static struct candidate candidate_of(const struct call *call)
{
	return (struct candidate){ call->duration, call->end, call->thread->key };
}

/* Of two that took as long, the earlier is worse. */
static bool is_worse(struct candidate one, struct candidate other)
{
	if (one.duration != other.duration)
		return one.duration > other.duration;
	return one.end != other.end ? one.end < other.end : one.thread < other.thread;
}

static void survey_call(void *context, struct call *call)
{
	struct survey *survey = context;

	if (!is_subject(survey, call))
		return;
	if (call->ending != CALL_COMPLETE) {
		survey->incomplete += !call->continued;
		return;
	}
	if (!survey->latency.count || is_worse(candidate_of(call), survey->worst))
		survey->worst = candidate_of(call);
	histogram_add(&survey->latency, call->duration);
	survey->longest = MAX(survey->longest, call->end - call->start);
	survey->waited |= split_word(&call->time, STATE_SLEEPING) ||
			  split_word(&call->time, STATE_RUNNABLE);
}

static void survey_mark(void *context, const struct mark *mark)
{
	struct survey *survey = context;

	survey->functions_changed |= mark->kind == MARK_OFF;
	if (mark->kind != MARK_TRIGGER || mark->detail != XTRACE_TRIGGER_SLOWER ||
	    !survey->functions[mark->function->id])
		return;
	if (mark->has_call)
		survey->triggers++;
	else
		survey->triggers_without_call++;
}

static void *survey_fork(const void *context)
{
	struct survey *part = xcalloc(1, sizeof(*part));

	part->functions = ((const struct survey *)context)->functions;
	return part;
}

static void survey_join(void *context, void *later)
{
	const struct survey *part = later;
	struct survey *survey = context;

	if (part->latency.count && (!survey->latency.count || is_worse(part->worst, survey->worst)))
		survey->worst = part->worst;
	histogram_merge(&survey->latency, &part->latency);
	survey->longest = MAX(survey->longest, part->longest);
	survey->waited |= part->waited;
	survey->functions_changed |= part->functions_changed;
	survey->incomplete += part->incomplete;
	survey->triggers += part->triggers;
	survey->triggers_without_call += part->triggers_without_call;
}

static void survey_release(void *part)
{
	histogram_clear(&((struct survey *)part)->latency);
	free(part);
}

/* Among a hundred other slow calls, the one that a trigger caught would count for little. */
static uint64_t count_slow(const struct gathering *gathering)
{
	struct explanation *explanation = gathering->explanation;
	const struct explain_question *question = explanation->question;
	uint64_t parts = question->slowest_parts ?: DEFAULT_SLOWEST;
	uint64_t slow = question->slowest ?: explanation->calls * parts / PARTS_PER_WHOLE;

	explanation->by_trigger = gathering->survey.triggers && !question->slowest &&
				  !question->slowest_parts;
	if (explanation->by_trigger)
		slow = gathering->survey.triggers;
	return MAX(1, MIN(slow, explanation->calls - 1));
}

static void bound_groups(struct gathering *gathering)
{
	const struct histogram *latency = &gathering->survey.latency;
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

	if (!explanation->worst.calls && !is_worse(gathering->survey.worst, candidate_of(call))) {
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

/* A thread's data is its journal, while it is inside a call of the subject. */
static void gather_begin(void *context, struct call *call)
{
	struct gathering *gathering = context;
	struct thread *thread = call->thread;

	if (!thread->data && is_subject(&gathering->survey, call)) {
		struct journal *journal = gathering->spare ?: xcalloc(1, sizeof(*journal));

		gathering->spare = journal->next_spare;
		journal->history = &gathering->explanation->history;
		thread->data = journal;
	}
	if (thread->data)
		journal_begin(thread->data, call);
}

static void gather_end(void *context, struct call *call)
{
	struct journal *journal = call->thread->data;
	struct gathering *gathering = context;
	struct explanation *explanation = gathering->explanation;
	struct call_group *group = NULL;

	if (!journal)
		return;
	journal_end(journal, call);
	if (call->parent && call->parent->index)
		return;

	if (call->ending == CALL_COMPLETE) {
		group = choose_group(gathering, call);
		samples_add(&explanation->samples,
			    group && group != &explanation->typical ? SIDE_SLOW : SIDE_OTHERS,
			    explanation->question->source->recording, call);
	}
	journal_close(journal, group);
	call->thread->data = NULL;
	journal->next_spare = gathering->spare;
	gathering->spare = journal;
}

static void gather_pause(void *context, const struct pause *pause)
{
	(void)context;
	if (pause->thread->data && pause->call && pause->call->index)
		journal_pause(pause->thread->data, pause);
}

static void gather_turn(void *context, const struct turn *turn)
{
	history_take(&((struct gathering *)context)->explanation->history, turn);
}

static void warn_of_partial_trigger(const struct recording *recording)
{
	if (recording->info.last)
		warning("a call that met the trigger began before the snapshot: --last cut it off at %s; take a longer one",
			format_duration((int64_t)recording->info.last).text);
	else
		warning("a call that met the trigger is not whole in the recording; record with a larger -m, or fewer functions");
}

static void gather(struct gathering *gathering)
{
	const struct calls_ops ops = {
		.begin = gather_begin,
		.end = gather_end,
		.pause = gather_pause,
		.turn = gathering->survey.waited ? gather_turn : NULL,
		.any_order = true,
	};
	const struct explain_question *question = gathering->explanation->question;

	calls_read(question->source, question->options, &ops, gathering);
	while (gathering->spare) {
		struct journal *journal = gathering->spare;

		gathering->spare = journal->next_spare;
		journal_free(journal);
	}
}

bool explain_gather(struct explanation *explanation, const struct explain_question *question)
{
	static const struct calls_ops survey_ops = {
		.end = survey_call,
		.mark = survey_mark,
		.any_order = true,
		.fork = survey_fork,
		.join = survey_join,
		.release = survey_release,
	};
	struct gathering gathering = { explanation, { question->functions } };
	struct survey *survey = &gathering.survey;

	calls_read(question->source, question->options, &survey_ops, survey);
	*explanation = (struct explanation){ question, survey->latency.count, survey->incomplete };
	if (survey->triggers_without_call)
		warn_of_partial_trigger(question->source->recording);
	if (!explanation->calls)
		return false;
	bound_groups(&gathering);
	histogram_clear(&survey->latency);

	explanation->functions_changed = survey->functions_changed;
	explanation->history.spans.reach = survey->longest;
	gather(&gathering);
	tree_finish(&explanation->worst.tree);
	group_add_tree(&explanation->slow, &explanation->worst.tree);
	tree_finish(&explanation->slow.tree);
	tree_finish(&explanation->typical.tree);
	return true;
}

void explain_clear(struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->nr_causes; i++) {
		path_clear(&explanation->causes[i].path);
		culprits_free(explanation->causes[i].culprits);
		culprits_free(explanation->causes[i].usual_culprits);
		free(explanation->causes[i].chain.links);
	}
	for (size_t i = 0; i < explanation->nr_differences; i++) {
		json_decref(explanation->differences[i].slow);
		json_decref(explanation->differences[i].typical);
		free(explanation->differences[i].text);
	}
	free(explanation->causes);
	free(explanation->differences);
	group_clear(&explanation->typical);
	group_clear(&explanation->slow);
	group_clear(&explanation->worst);
	history_free(&explanation->history);
	samples_free(&explanation->samples);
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
