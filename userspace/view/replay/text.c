// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/terminal.h"
#include "base/text.h"
#include "view/label.h"
#include "view/replay/replay.h"

#define NAME_WIDTH 15
#define DURATION_WIDTH 9

/* A thread's data: its columns, made anew when it is renamed. */
struct caption {
	uint32_t tid;
	char name[sizeof(((struct thread *)0)->name)];
	char *text;
	size_t length;
};

static char *caption_text(const char *name, const char *tid)
{
	char *printable = text_printable(name);
	char *text = xasprintf("%7s %s%*s", tid, printable,
			       MAX(NAME_WIDTH - text_width(printable), 0), "");

	free(printable);
	return text;
}

static const struct caption *caption_of(struct thread *thread)
{
	static char blank[] = "                       ";
	static const struct caption nobody = { .text = blank, .length = sizeof(blank) - 1 };
	struct caption *caption;
	char tid[12] = "-";

	if (!thread)
		return &nobody;
	caption = thread->data = thread->data ?: xcalloc(1, sizeof(*caption));
	if (caption->text && caption->tid == thread->tid &&
	    !memcmp(caption->name, thread->name, sizeof(caption->name)))
		return caption;
	caption->tid = thread->tid;
	memcpy(caption->name, thread->name, sizeof(caption->name));
	if (thread->tid != XTRACE_TID_HIDDEN)
		snprintf(tid, sizeof(tid), "%u", thread->tid);
	free(caption->text);
	caption->text = caption_text(thread->name, tid);
	caption->length = strlen(caption->text);
	return caption;
}

static void end_thread(void *context, struct thread *thread)
{
	struct caption *caption = thread->data;

	(void)context;
	if (caption)
		free(caption->text);
	free(caption);
}

/* The end of a sleep, or of a lost call, is known only later, and others' lines may be between. */
static void begin_line(struct replay *replay, uint64_t time, uint32_t cpu, struct thread *thread,
		       const char *duration, unsigned int depth)
{
	const struct caption *caption = caption_of(thread);
	size_t size = 3 * sizeof(struct formatted) + caption->length + 2 * (size_t)depth;
	char *out = memset(spool_room(replay->spool, size), ' ', size);
	size_t length = strlen(duration);
	uint64_t seconds;

	replay_begin_line(replay);
	replay->latest = MAX(replay->latest, time);
	seconds = replay->latest / NSEC_PER_SEC;
	out = digits_of(out + (seconds < 10) + (seconds < 100) + (seconds < 1000), seconds);
	*out++ = '.';
	out = digits_fixed(out, replay->latest % NSEC_PER_SEC, 9) + 1;
	out = digits_of(out + (cpu < 10) + (cpu < 100), cpu) + 1;
	out = (char *)mempcpy(out, caption->text, caption->length) + 1;
	out = mempcpy(out + DURATION_WIDTH - MIN(DURATION_WIDTH, length), duration, length);
	spool_advance(replay->spool, out + 2 + 2 * (size_t)depth);
}

static unsigned int depth_inside(const struct call *call)
{
	return call ? call->depth + 1 : 0;
}

static void print_fields(struct spool *spool, struct fields fields)
{
	if (fields.nr_arguments || fields.nr_values)
		fields_print(spool_file(spool), &fields, 0, fields.nr_arguments + fields.nr_values);
}

static void print_stack(const struct replay *replay, const struct call *call)
{
	const char *callers[XTRACE_MAX_CALLERS];
	size_t count;

	if (!value_callers(call->planned, &count))
		return;
	count = call_callers(call, replay->source->recording, callers);
	spool_text(replay->spool, replay->dim);
	for (size_t i = 0; i < count; i++) {
		spool_text(replay->spool, i ? " <- " : "  <- ");
		text_print(spool_file(replay->spool), callers[i]);
	}
	spool_text(replay->spool, replay->reset);
}

static void print_result(struct spool *spool, const struct call *call)
{
	struct value value;
	bool failed;

	if (!value_result(call->function, call->result, &value))
		return;
	failed = value_errno(&value);
	spool_text(spool, " = ");
	spool_text(spool, failed ? colour(COLOUR_RED) : "");
	value_print(spool_file(spool), &value);
	spool_text(spool, failed ? colour(COLOUR_RESET) : "");
}

static const char *why_incomplete(const struct call *call)
{
	static const char *const reasons[] = {
		[CALL_OPEN] = "its end was not seen",
		[CALL_NO_ENTRY] = "returns here, its entry was not seen",
		[CALL_NO_EXIT] = "its exit was not seen",
		[CALL_LOST] = "events are missing",
		[CALL_TASK_EXITED] = "its task exited",
		[CALL_UNFINISHED] = "still open when the recording ended",
		[CALL_OUT_OF_RANGE] = "still open at the end of --time",
		[CALL_TOO_DEEP] = "nested too deeply",
	};

	return call->reopened ? "open since before --time" : reasons[call->ending];
}

static void print_remark(const struct replay *replay, const char *hue, const char *label,
			 const char *text)
{
	spool_text(replay->spool, "  ");
	spool_text(replay->spool, hue);
	spool_text(replay->spool, "[");
	spool_text(replay->spool, label);
	spool_text(replay->spool, text);
	spool_text(replay->spool, "]");
	spool_text(replay->spool, replay->reset);
}

static void begin_call(void *context, struct call *call)
{
	struct replay *replay = context;
	const struct recording *recording = replay->source->recording;
	bool complete = call->ending == CALL_COMPLETE;
	struct spool *spool = replay->spool;

	begin_line(replay, call->start, call->cpu, call->thread,
		   complete ? format_duration((int64_t)call->duration).text : "?", call->depth);
	spool_text(spool, function_name(recording, call->function));
	spool_text(spool, "(");
	if (call->arguments || call->planned)
		print_fields(spool, fields_of_call(recording, call));
	spool_text(spool, ")");
	if (call->result)
		print_result(spool, call);
	if (call->has_children)
		spool_text(spool, " {");

	if (call->in_interrupt && !(call->parent && call->parent->in_interrupt))
		print_remark(replay, colour(COLOUR_YELLOW), "in an interrupt", "");
	if (call->tail_called)
		print_remark(replay, replay->dim, "tail call", "");
	if (!complete)
		print_remark(replay, replay->dim, "incomplete: ", why_incomplete(call));
	if (call->triggered)
		print_remark(replay, colour(COLOUR_RED), "trigger", "");
	if (replay->with_source && call->function->file) {
		spool_text(spool, "  ");
		text_print(spool_file(spool), call->function->file);
		spool_number(spool, ":", call->function->line);
	}
	if (call->planned)
		print_stack(replay, call);
	replay_end_line(replay);
}

static void end_call(void *context, struct call *call)
{
	const struct replay *replay = context;

	if (!call->has_children)
		return;
	begin_line(context, call->end, call->thread->cpu, call->thread, "", call->depth);
	spool_text(replay->spool, "} ");
	if (replay->on_terminal)
		spool_text(replay->spool, replay->dim);
	spool_text(replay->spool, function_name(replay->source->recording, call->function));
	if (replay->on_terminal)
		spool_text(replay->spool, replay->reset);
	replay_end_line(replay);
}

/* It stands where it ends, to keep the lines in the order of time. */
static void print_pause(void *context, const struct pause *pause)
{
	static const char *const verbs[NR_STATES] = {
		[STATE_SLEEPING] = "-- slept",
		[STATE_RUNNABLE] = "-- waited for a CPU",
		[STATE_INTERRUPT] = "-- interrupted",
		[STATE_UNKNOWN] = "-- overwritten",
	};
	struct replay *replay = context;
	struct spool *spool = replay->spool;
	char cause[PAUSE_CAUSE_SIZE];

	if (!replay_shows_pause(replay, pause))
		return;
	begin_line(replay, pause->end, pause->thread->cpu, pause->thread,
		   format_duration((int64_t)(pause->end - pause->start)).text,
		   depth_inside(pause->call));
	spool_text(spool, colour(COLOUR_YELLOW));
	spool_text(spool, verbs[pause->state]);
	if (pause->state == STATE_SLEEPING && pause->blocked)
		spool_text(spool, " uninterruptibly");
	if (*pause_cause(replay->source->recording, pause, cause)) {
		spool_text(spool, pause->state == STATE_SLEEPING ? ", woken by " : " by ");
		text_print(spool_file(spool), cause);
	}
	spool_text(spool, replay->reset);
	replay_end_line(replay);
}

static const char *why_off(unsigned int detail)
{
	if (detail == XTRACE_OFF_BUDGET)
		return "dropped to keep within --max-overhead";
	return detail == XTRACE_OFF_UNLOADED ? "unloaded" : "disabled";
}

static void print_mark(void *context, const struct mark *mark)
{
	struct replay *replay = context;
	const struct recording *recording = replay->source->recording;
	FILE *out;

	begin_line(replay, mark->time, mark->cpu, mark->thread, "", depth_inside(mark->call));
	out = spool_file(replay->spool);
	fprintf(out, "%s-- ",
		colour(mark->kind == MARK_EVENT || mark->kind == MARK_TRACEPOINT ? COLOUR_GREEN :
										   COLOUR_RED));
	if (mark->kind == MARK_EVENT) {
		fputs("event ", out);
		bytes_print(out, mark->data, mark->size, mark->detail & XTRACE_STRING_CUT);
	} else if (mark->kind == MARK_TRACEPOINT) {
		text_print(out, mark->function->name);
		putc('(', out);
		print_fields(replay->spool, fields_of_tracepoint(mark));
		spool_text(replay->spool, ")");
	} else if (mark->kind == MARK_TRIGGER) {
		fprintf(out, "%s met the trigger", function_name(recording, mark->function));
	} else if (mark->kind == MARK_OFF) {
		fprintf(out, "%s was %s", function_name(recording, mark->function),
			why_off(mark->detail));
	} else if (mark->lost) {
		fprintf(out, "%s event%s lost on this CPU", format_count((int64_t)mark->lost).text,
			plural(mark->lost));
	} else {
		fputs("events are missing on this CPU", out);
	}
	spool_text(replay->spool, replay->reset);
	replay_end_line(replay);
}

void replay_text(struct replay *replay)
{
	static const struct calls_ops ops = {
		.begin = begin_call,
		.end = end_call,
		.pause = print_pause,
		.mark = print_mark,
		.thread_end = end_thread,
		.foresee = true,
	};
	char *caption = caption_text("task", "tid");

	printf("%s%14s %3s %s %9s  call%s\n", colour(COLOUR_BOLD), "seconds", "cpu", caption,
	       "duration", colour(COLOUR_RESET));
	free(caption);
	replay->dim = colour(COLOUR_DIM);
	replay->reset = colour(COLOUR_RESET);
	replay_read(replay, &ops);
}
