// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "view/label.h"
#include "view/replay/replay.h"

#define NAME_WIDTH 15

/* A thread's data: its columns, made anew when it is renamed. */
struct caption {
	uint32_t tid;
	char name[sizeof(((struct thread *)0)->name)];
	char *text;
};

static char *caption_text(const char *name, const char *tid)
{
	char *printable = text_printable(name);
	char *text = xasprintf("%7s %s%*s", tid, printable,
			       MAX(NAME_WIDTH - text_width(printable), 0), "");

	free(printable);
	return text;
}

static const char *caption_of(struct thread *thread)
{
	struct caption *caption;
	char tid[12] = "-";

	if (!thread)
		return "                       ";
	caption = thread->data = thread->data ?: xcalloc(1, sizeof(*caption));
	if (caption->text && caption->tid == thread->tid && !strcmp(caption->name, thread->name))
		return caption->text;
	caption->tid = thread->tid;
	memcpy(caption->name, thread->name, sizeof(caption->name));
	if (thread->tid != XTRACE_TID_HIDDEN)
		snprintf(tid, sizeof(tid), "%u", thread->tid);
	free(caption->text);
	return caption->text = caption_text(thread->name, tid);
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
	replay->latest = MAX(replay->latest, time);
	printf("%14s %3u %s %9s  %*s", format_seconds(replay->latest).text, cpu, caption_of(thread),
	       duration, 2 * (int)depth, "");
}

static unsigned int depth_inside(const struct call *call)
{
	return call ? call->depth + 1 : 0;
}

void replay_print_arguments(FILE *out, const struct recording *recording, const struct call *call)
{
	unsigned int count = value_nr_arguments(recording, call->function, call->arguments);

	for (unsigned int i = 0; i < count; i++) {
		struct value value = value_argument(call->function, call->arguments, i);

		fputs(i ? ", " : "", out);
		if (value.name && *value.name) {
			text_print(out, value.name);
			putc('=', out);
		}
		value_print(out, &value);
	}
}

static void print_result(const struct call *call)
{
	struct value value;
	bool failed;

	if (!value_result(call->function, call->result, &value))
		return;
	failed = value_errno(&value);
	fputs(" = ", stdout);
	fputs(failed ? colour(COLOUR_RED) : "", stdout);
	value_print(stdout, &value);
	fputs(failed ? colour(COLOUR_RESET) : "", stdout);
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

static void print_remark(bool holds, enum colour which, const char *label, const char *text)
{
	if (holds)
		printf("  %s[%s%s]%s", colour(which), label, text, colour(COLOUR_RESET));
}

static void begin_call(void *context, struct call *call)
{
	const struct replay *replay = context;
	const struct recording *recording = replay->source->recording;
	bool complete = call->ending == CALL_COMPLETE;

	begin_line(context, call->start, call->cpu, call->thread,
		   complete ? format_duration((int64_t)call->duration).text : "?", call->depth);
	fputs(function_name(recording, call->function), stdout);
	putchar('(');
	replay_print_arguments(stdout, recording, call);
	putchar(')');
	print_result(call);
	fputs(call->has_children ? " {" : "", stdout);

	print_remark(call->in_interrupt && !(call->parent && call->parent->in_interrupt),
		     COLOUR_YELLOW, "in an interrupt", "");
	print_remark(call->tail_called, COLOUR_DIM, "tail call", "");
	print_remark(!complete, COLOUR_DIM, "incomplete: ", why_incomplete(call));
	print_remark(call->triggered, COLOUR_RED, "trigger", "");
	if (replay->with_source && call->function->file) {
		fputs("  ", stdout);
		text_print(stdout, call->function->file);
		printf(":%u", call->function->line);
	}
	putchar('\n');
}

static void end_call(void *context, struct call *call)
{
	const struct replay *replay = context;

	if (!call->has_children)
		return;
	begin_line(context, call->end, call->thread->cpu, call->thread, "", call->depth);
	printf("} %s%s%s\n", colour(COLOUR_DIM),
	       function_name(replay->source->recording, call->function), colour(COLOUR_RESET));
}

/* It stands where it ends, to keep the lines in the order of time. */
static void print_pause(void *context, const struct pause *pause)
{
	static const char *const verbs[NR_STATES] = {
		[STATE_SLEEPING] = "slept",
		[STATE_RUNNABLE] = "waited for a CPU",
		[STATE_INTERRUPT] = "interrupted",
	};
	char cause[PAUSE_CAUSE_SIZE];

	if (!replay_shows_pause(context, pause))
		return;
	begin_line(context, pause->end, pause->thread->cpu, pause->thread,
		   format_duration((int64_t)(pause->end - pause->start)).text,
		   depth_inside(pause->call));
	printf("%s-- %s", colour(COLOUR_YELLOW), verbs[pause->state]);
	if (pause->state == STATE_SLEEPING && pause->blocked)
		fputs(" uninterruptibly", stdout);
	if (*pause_cause(pause, cause)) {
		fputs(pause->state == STATE_SLEEPING ? ", woken by " : " by ", stdout);
		text_print(stdout, cause);
	}
	puts(colour(COLOUR_RESET));
}

static const char *why_off(unsigned int detail)
{
	if (detail == XTRACE_OFF_BUDGET)
		return "dropped to keep within --max-overhead";
	return detail == XTRACE_OFF_UNLOADED ? "unloaded" : "disabled";
}

static void print_mark(void *context, const struct mark *mark)
{
	const struct recording *recording = ((const struct replay *)context)->source->recording;

	begin_line(context, mark->time, mark->cpu, mark->thread, "", depth_inside(mark->call));
	printf("%s-- ", colour(mark->kind == MARK_EVENT ? COLOUR_GREEN : COLOUR_RED));
	if (mark->kind == MARK_EVENT) {
		fputs("event ", stdout);
		bytes_print(stdout, mark->data, mark->size, mark->detail & XTRACE_STRING_CUT);
	} else if (mark->kind == MARK_TRIGGER) {
		printf("%s met the trigger", function_name(recording, mark->function));
	} else if (mark->kind == MARK_OFF) {
		printf("%s was %s", function_name(recording, mark->function),
		       why_off(mark->detail));
	} else if (mark->lost) {
		printf("%s event%s lost on this CPU", format_count((int64_t)mark->lost).text,
		       plural(mark->lost));
	} else {
		fputs("events are missing on this CPU", stdout);
	}
	puts(colour(COLOUR_RESET));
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
	calls_read(replay->source, replay->options, &ops, replay);
}
