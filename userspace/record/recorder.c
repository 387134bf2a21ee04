// SPDX-License-Identifier: GPL-2.0
#include "record/recorder.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/wide.h"
#include "engine/kmod/kmod.h"
#include "file/builder.h"
#include "file/gaps.h"
#include "record/catches.h"
#include "record/interrupts.h"
#include "record/session.h"
#include "record/sieve.h"

/* What a recorder that is killed outright can have held back. */
#define FLUSH_PERIOD NSEC_PER_SEC
#define WAKE_PERIOD (250 * NSEC_PER_MSEC)

struct recorder {
	struct session session;
	struct output output;
	const struct destination *destination;
	struct sieve *sieve;	/* or NULL */
	struct catches catches; /* in @output */

	/* With --switch-output. */
	struct series *series;
	size_t nr_caught;
	bool failed;
};

static void open_output(struct recorder *recorder)
{
	if (recorder->output.writer)
		return;
	interrupts_name(recorder->session.recording);
	output_open(&recorder->output,
		    recorder->series ? series_next(recorder->series) : recorder->destination->path,
		    recorder->session.recording);
}

static bool ends_before(const struct xtrace_chunk *chunk, uint64_t time)
{
	const struct xtrace_record *end = chunk_end(chunk);

	for (const struct xtrace_record *record = chunk->records; record < end;
	     record += 1 + payload_slots(record))
		if (record->time >= time)
			return false;
	return chunk->time < time;
}

static void write_chunk(void *output, const struct xtrace_chunk *chunk)
{
	output_add(output, chunk);
}

static void take_chunk(struct session *session, const struct xtrace_chunk *chunk)
{
	struct recorder *recorder = container_of(session, struct recorder, session);
	union chunk_buffer room;

	if (recorder->destination->last && ends_before(chunk, session->recording->info.start_time))
		return;
	/* Not before, so that a command that cannot be run costs no earlier recording. */
	open_output(recorder);
	if (session->engine->info.flags & XTRACE_RECORD_FLIGHT)
		catches_find(&recorder->catches, chunk);
	if (recorder->sieve)
		sieve_add(recorder->sieve, chunk);
	else if (recorder->series)
		output_add(&recorder->output, series_rebase(recorder->series, chunk, &room));
	else
		output_add(&recorder->output, chunk);
}

static json_t *summary(const struct recorder *recorder, size_t triggers)
{
	const struct session *session = &recorder->session;
	const struct recording *recording = session->recording;
	const struct output *output = &recorder->output;

	return json_pack("{so ss ss sI sI sI sI si so}", "file", json_text(output->path), "engine",
			 recording->info.engine, "clock", recording->info.clock, "duration_ns",
			 (json_int_t)recording_time(recording, recording->stop_time), "calls",
			 (json_int_t)output->calls, "bytes", (json_int_t)output->bytes,
			 "lost_events", (json_int_t)recording->lost, "triggers", (int)triggers,
			 "dropped", dropped_json(&session->dropped, recording));
}

static void sum_up(const struct recorder *recorder, size_t triggers)
{
	const struct session *session = &recorder->session;
	const struct output *output = &recorder->output;
	const struct engine *engine = session->engine;

	recording_warn_of_gaps(session->recording, engine->info.buffer_size);
	dropped_say(&session->dropped, session->recording);
	if (triggers)
		note("%zu trigger%s fired", triggers, plural(triggers));
	else if (session->options->nr_triggers)
		note("no trigger fired; the file has the last moments");
	if (recorder->destination->format != OUTPUT_TEXT)
		summary_print(summary(recorder, triggers), recorder->destination->format);
	else if (!output->error)
		note("wrote %s call%s to %s (%s)", format_count((int64_t)output->calls).text,
		     plural(output->calls), output->path, format_size(output->bytes).text);
}

/* The clocks drift apart, so a flight recording is dated from its end, where its calls are. */
static void date_from_end(struct recording *recording, const struct xtrace_info *info)
{
	if (info->flags & XTRACE_RECORD_FLIGHT && info->realtime)
		recording->info.start_realtime =
			info->realtime - recording_time(recording, info->stop_time ?: info->now);
}

/* Returns false if it could not all be written. */
static bool end_file(struct recorder *recorder)
{
	struct session *session = &recorder->session;
	const struct xtrace_info *info = &session->engine->info;
	/* The module counts those of earlier files too. */
	bool is_only_file = session->options->nr_triggers && !recorder->series;
	size_t triggers = is_only_file ? session->engine->triggers : recorder->catches.count;
	bool written;

	session->recording->stop_time = info->stop_time ?: info->now;
	date_from_end(session->recording, info);
	dropped_restore(&session->dropped, session->recording->info.start_time, info->nr_cpus,
			&session->sink);
	open_output(recorder);
	if (recorder->sieve)
		sieve_close(recorder->sieve);
	catches_write(&recorder->catches, info->nr_cpus + 1, &recorder->output);
	written = output_close(&recorder->output);
	sum_up(recorder, triggers);
	fflush(stdout);
	return written;
}

/* A file that has no catch yet stays open for the next. */
static void switch_output(struct recorder *recorder)
{
	struct session *session = &recorder->session;

	if (!recorder->catches.count)
		return;
	recorder->nr_caught += recorder->catches.count;
	session->recording->lost = series_lost(recorder->series);
	session->recording->missed = MIN(session->recording->missed, session->recording->lost);
	if (end_file(recorder)) {
		series_prune(recorder->series);
	} else {
		recorder->failed = true;
		if (!recorder->output.bytes)
			unlink(recorder->output.path);
	}
	dropped_begin_file(&session->dropped);
}

static bool end_series(struct recorder *recorder)
{
	size_t fired = recorder->session.engine->triggers;

	switch_output(recorder);
	if (recorder->output.writer) {
		recorder->failed |= !output_close(&recorder->output);
		unlink(recorder->output.path);
	}
	if (!fired)
		note("no trigger fired, so no file was written");
	else if (fired > recorder->nr_caught)
		warning("%zu of %zu triggers fired while the buffers were full, and are in no file; raise -m",
			fired - recorder->nr_caught, fired);
	series_free(recorder->series);
	return !recorder->failed;
}

static int finish(struct recorder *recorder, bool written)
{
	int status = session_close(&recorder->session);

	return written ? status : STATUS_FAILED;
}

static void show_progress(const struct recorder *recorder, uint64_t elapsed)
{
	const struct engine *engine = recorder->session.engine;
	const struct writer *writer = recorder->output.writer;

	if (engine->info.flags & XTRACE_RECORD_FLIGHT)
		progress("%" PRIu64 " s: waiting for a trigger, %u fired; Ctrl-C stops",
			 (uint64_t)(elapsed / NSEC_PER_SEC), engine->triggers);
	else
		progress("%" PRIu64 " s: %s calls, %s, %s lost; Ctrl-C stops",
			 (uint64_t)(elapsed / NSEC_PER_SEC),
			 format_count(writer ? (int64_t)writer_calls(writer) : 0).text,
			 format_size(writer ? writer_bytes(writer) : 0).text,
			 format_count((int64_t)engine->lost).text);
}

static void check_destination(const struct destination *destination)
{
	if (destination->format != OUTPUT_TEXT && output_is_stdout(destination->path))
		die_usage("the recording and its summary cannot both go to standard output");
	output_check(destination->path);
}

int record_to_file(const struct record_options *options, const struct destination *destination)
{
	struct recorder recorder = { .session.take_chunk = take_chunk, .destination = destination };
	struct session *session = &recorder.session;
	uint64_t start, flushed;

	check_destination(destination);
	session->keeps_stdout = output_is_stdout(destination->path);
	session_start(session, options);
	if (options->min_time)
		recorder.sieve = sieve_open(&session->recording->info, write_chunk,
					    &recorder.output);
	if (destination->switches)
		recorder.series = series_new(destination->path, destination->bound,
					     session->engine->info.nr_cpus);
	/* The functions' names come with the first drain: better before the command is busy. */
	if (watches_command(options))
		session_drain(session, false);
	session_run(session);
	if (!destination->switches)
		open_output(&recorder);

	start = flushed = monotonic_ns();
	while (!recorder.output.error && session_wait(session, -1, WAKE_PERIOD)) {
		uint64_t now = monotonic_ns();
		bool due = now - flushed >= FLUSH_PERIOD;

		session_drain(session, due && !options->nr_triggers);
		if (destination->switches) {
			switch_output(&recorder);
		} else if (due) {
			if (recorder.sieve)
				sieve_flush(recorder.sieve);
			output_flush(&recorder.output);
			flushed = now;
		}
		show_progress(&recorder, now - start);
	}
	session_stop(session);
	progress_clear();
	return finish(&recorder,
		      destination->switches ? end_series(&recorder) : end_file(&recorder));
}

/* Or more, to have all of a call that began at @caught. */
static void keep_last(struct recording_info *info, uint64_t now, uint64_t last, uint64_t caught)
{
	uint64_t ticks = multiply_divide(last, info->clock_hz, 0, NSEC_PER_SEC);
	uint64_t skipped;

	if (caught && now - caught > ticks) {
		ticks = now - caught;
		last = multiply_divide(ticks, NSEC_PER_SEC, 0, info->clock_hz);
		note("keeping the last %s, since the call began that met the trigger",
		     format_duration((int64_t)last).text);
	}
	if (ticks >= now - info->start_time)
		return;
	skipped = now - info->start_time - ticks;
	info->last = last;
	info->start_time += skipped;
	info->start_realtime += multiply_divide(skipped, NSEC_PER_SEC, 0, info->clock_hz);
}

int snapshot_to_file(uint32_t id, const struct record_options *options,
		     const struct destination *destination)
{
	struct recorder recorder = { .session.take_chunk = take_chunk, .destination = destination };
	struct session *session = &recorder.session;
	const struct xtrace_info *info;
	bool written;

	check_destination(destination);
	session_attach(session, options, id);
	info = &session->engine->info;
	if (destination->last)
		keep_last(&session->recording->info, info->stop_time ?: info->now,
			  destination->last, kmod_caught_start(session->engine));
	session_drain(session, true);
	written = end_file(&recorder);
	if (written && !destination->leaves_paused && kmod_rearm(session->engine))
		note("flight recorder %u is armed again", id);
	return finish(&recorder, written);
}
