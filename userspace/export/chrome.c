// SPDX-License-Identifier: GPL-2.0
/* Chrome's trace events: a track a thread, on which calls and pauses are nested slices. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/spool.h"
#include "export/export.h"
#include "export/tracks.h"
#include "view/fields.h"
#include "view/label.h"

/* At 120 bytes each, about the 256 MB that Chromium's own viewers load. */
#define MOST_EVENTS 2000000

struct chrome {
	const struct export_job *job;
	const struct recording *recording;
	struct spool *spool;
	uint64_t events;
	struct tracks tracks;
};

static const struct track *track_of(struct chrome *chrome, struct thread *thread)
{
	if (!thread->data)
		thread->data = tracks_meet(&chrome->tracks, thread);
	return thread->data;
}

/* In microseconds. */
SPOOL_INLINE void print_time(struct spool *spool, const char *before, uint64_t ns)
{
	char *out;

	spool_number(spool, before, ns / 1000);
	out = spool_room(spool, DIGITS_SIZE);
	*out++ = '.';
	spool_advance(spool, digits_fixed(out, ns % 1000, 3));
}

SPOOL_INLINE void print_string(struct spool *spool, const char *before, const char *text)
{
	spool_text(spool, before);
	spool_json(spool, text);
}

/* Leaves the event's object open, for its times and arguments. */
static void open_event(struct chrome *chrome, struct thread *thread, char phase,
		       const char *category, const char *name)
{
	static const struct track global;
	const struct track *track = thread ? track_of(chrome, thread) : &global;
	struct spool *spool = chrome->spool;

	if (chrome->events++)
		spool_text(spool, ",");
	spool_text(spool, "\n{\"ph\":\"");
	spool_bytes(spool, &phase, 1);
	spool_number(spool, "\",\"pid\":", track->pid);
	spool_number(spool, ",\"tid\":", track->tid);
	print_string(spool, ",\"cat\":", category);
	print_string(spool, ",\"name\":", name);
}

/*
 * Chromium adds "ts" and "dur" as doubles, and drops a slice that overlaps the next, or
 * outlasts its caller, by as little as the last bit. So "dur" gives way by that much.
 * Returns the end as Chromium will have it, which a call keeps.
 */
static double open_arguments(struct spool *spool, const struct call *around, uint64_t start,
			     uint64_t end)
{
	double from = (double)start / 1000, length = (double)(end - start) / 1000;
	double latest = (double)end / 1000;

	if (around)
		latest = MAX(from, MIN(latest, around->real));
	print_time(spool, ",\"ts\":", start);
	if (from + length <= latest) {
		print_time(spool, ",\"dur\":", end - start);
	} else {
		length = latest - from;
		if (from + length > latest)
			length = nextafter(length, 0);
		spool_text(spool, ",\"dur\":");
		spool_advance(spool, digits_exact(spool_room(spool, DIGITS_SIZE), length));
	}
	spool_text(spool, ",\"args\":{");
	return from + length;
}

static void print_value(struct spool *spool, const char *name, const struct value *value)
{
	const char *symbol = value_symbol(value);

	print_string(spool, ",", name);
	spool_text(spool, ":");
	value_print_json(spool_file(spool), value);
	if (symbol) {
		char *key = xasprintf("%s name", name);

		print_string(spool, ",", key);
		print_string(spool, ":", symbol);
		free(key);
	}
}

static void print_fields(struct spool *spool, struct fields fields)
{
	for (unsigned int i = 0; i < fields.nr_arguments + fields.nr_values; i++) {
		struct value value = field_value(&fields, i);
		char *text = field_text(&fields, i), *key;

		print_value(spool, value.name, &value);
		if (!text)
			continue;
		key = xasprintf("%s text", value.name);
		print_string(spool, ",", key);
		print_string(spool, ":", text);
		free(key);
		free(text);
	}
}

/* The keys of our own have a space in them, so that no parameter can share one. */
static void write_call(void *context, struct call *call)
{
	const struct recorded_function *function = call->function;
	struct chrome *chrome = context;
	struct spool *spool = chrome->spool;
	struct value value;

	open_event(chrome, call->thread, 'X', function->module,
		   function_name(chrome->recording, function));
	call->real = open_arguments(spool, call->parent, call->start, call->end);
	spool_number(spool, "\"on cpu\":", call->cpu);
	if (call->ending != CALL_COMPLETE)
		print_string(spool, ",\"is incomplete\":", call_ending_name(call->ending));
	if (call->arguments || call->planned)
		print_fields(spool, fields_of_call(chrome->recording, call));
	if (call->result && value_result(function, call->result, &value))
		print_value(spool, "return", &value);
	spool_text(spool, "}}");
}

static void write_pause(void *context, const struct pause *pause)
{
	struct chrome *chrome = context;
	char cause[PAUSE_CAUSE_SIZE];

	/* A thread that has made no call yet is not worth a track. */
	if (!pause->thread->data || pause->end - pause->start < chrome->job->options->min_time)
		return;
	open_event(chrome, pause->thread, 'X', "state", state_name(pause->state));
	open_arguments(chrome->spool, pause->call, pause->start, pause->end);
	if (*pause_cause(chrome->job->source->recording, pause, cause))
		print_string(chrome->spool,
			     pause->state == STATE_SLEEPING ? "\"woken by\":" : "\"handling\":",
			     cause);
	spool_text(chrome->spool, "}}");
}

static void write_mark(void *context, const struct mark *mark)
{
	struct chrome *chrome = context;
	struct spool *spool = chrome->spool;

	open_event(chrome, mark->thread, 'i', export_mark_category(mark), export_mark_name(mark));
	print_time(spool, ",\"ts\":", mark->time);
	print_string(spool, ",\"s\":", mark->thread ? "t" : "g");
	spool_number(spool, ",\"args\":{\"on cpu\":", mark->cpu);
	if (mark->kind == MARK_EVENT) {
		char *text = xstrndup(mark->data, mark->size);

		print_string(spool, ",\"text\":", text);
		free(text);
	} else if (mark->kind == MARK_TRACEPOINT) {
		print_fields(spool, fields_of_tracepoint(mark));
	} else if (mark->kind == MARK_LOSS) {
		spool_number(spool, ",\"lost\":", mark->lost);
	} else {
		print_string(spool,
			     ",\"function\":", function_name(chrome->recording, mark->function));
	}
	spool_text(spool, "}}");
}

static void write_name(struct chrome *chrome, struct thread *thread, const char *of,
		       const char *name)
{
	open_event(chrome, thread, 'M', "__metadata", of);
	print_string(chrome->spool, ",\"ts\":0,\"args\":{\"name\":", name);
	spool_text(chrome->spool, "}}");
}

/* A track is named last, when exec and renaming are over. */
static void close_track(void *context, struct thread *thread)
{
	struct track *track = thread->data;

	if (!track)
		return;
	track->thread = *thread;
	write_name(context, thread, "thread_name", thread->name);
	if (track_process_name(track))
		write_name(context, thread, "process_name", track_process_name(track));
}

void export_chrome(const struct export_job *job)
{
	static const struct calls_ops ops = {
		.begin = write_call,
		.pause = write_pause,
		.mark = write_mark,
		.thread_end = close_track,
		.foresee = true,
	};
	struct chrome chrome = {
		.job = job,
		.recording = job->source->recording,
		.spool = spool_open(job->out),
	};

	export_check_timeline(job);
	fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[", job->out);
	calls_read(job->source, job->options, &ops, &chrome);
	spool_close(chrome.spool);
	fputs("\n]}\n", job->out);
	tracks_clear(&chrome.tracks);
	export_check_size(chrome.events, MOST_EVENTS, "events", "a browser");
}
