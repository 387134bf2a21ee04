// SPDX-License-Identifier: GPL-2.0
#include "record/recorder.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "base/wide.h"
#include "file/builder.h"
#include "file/gaps.h"
#include "record/output.h"
#include "record/session.h"
#include "record/sieve.h"

/* What a recorder that is killed outright can have held back. */
#define FLUSH_PERIOD NSEC_PER_SEC
#define WAKE_PERIOD (250 * NSEC_PER_MSEC)

struct recorder {
	struct session session;
	struct output output;
	const struct destination *destination;
	struct sieve *sieve; /* or NULL */
};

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

	if (recorder->destination->last && ends_before(chunk, session->recording->info.start_time))
		return;
	/* Not before, so that a command that cannot be run costs no earlier recording. */
	if (!recorder->output.writer)
		output_open(&recorder->output, recorder->destination->path, session->recording);
	if (recorder->sieve)
		sieve_add(recorder->sieve, chunk);
	else
		output_add(&recorder->output, chunk);
}

static json_t *summary(const struct recorder *recorder)
{
	const struct session *session = &recorder->session;
	const struct recording *recording = session->recording;
	const struct output *output = &recorder->output;

	return json_pack("{so ss ss sI sI sI sI si so}", "file", json_text(output->path), "engine",
			 recording->info.engine, "clock", recording->info.clock, "duration_ns",
			 (json_int_t)recording_time(recording, recording->stop_time), "calls",
			 (json_int_t)output->calls, "bytes", (json_int_t)output->bytes,
			 "lost_events", (json_int_t)recording->lost, "triggers",
			 session->engine->triggers, "dropped",
			 dropped_json(&session->dropped, recording));
}

static void sum_up(const struct recorder *recorder)
{
	const struct session *session = &recorder->session;
	const struct output *output = &recorder->output;
	const struct engine *engine = session->engine;

	recording_warn_of_gaps(session->recording, engine->info.buffer_size);
	dropped_say(&session->dropped, session->recording);
	if (engine->triggers)
		note("%u trigger%s fired", engine->triggers, plural(engine->triggers));
	else if (session->options->nr_triggers)
		note("no trigger fired; the file has the last moments");
	if (recorder->destination->format != OUTPUT_TEXT)
		summary_print(summary(recorder), recorder->destination->format);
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

static int finish(struct recorder *recorder)
{
	struct session *session = &recorder->session;
	bool written;
	int status;

	date_from_end(session->recording, &session->engine->info);
	dropped_restore(&session->dropped, session->recording->info.start_time,
			session->engine->info.nr_cpus, &session->sink);
	if (!recorder->output.writer)
		output_open(&recorder->output, recorder->destination->path, session->recording);
	if (recorder->sieve)
		sieve_close(recorder->sieve);
	written = output_close(&recorder->output);
	sum_up(recorder);
	fflush(stdout);
	status = session_close(session);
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
	/* The functions' names come with the first drain: better before the command is busy. */
	if (watches_command(options))
		session_drain(session, false);
	session_run(session);
	if (!recorder.output.writer)
		output_open(&recorder.output, destination->path, session->recording);

	start = flushed = monotonic_ns();
	while (!recorder.output.error && session_wait(session, -1, WAKE_PERIOD)) {
		uint64_t now = monotonic_ns();
		bool due = now - flushed >= FLUSH_PERIOD;

		session_drain(session, due && !options->nr_triggers);
		if (due) {
			if (recorder.sieve)
				sieve_flush(recorder.sieve);
			output_flush(&recorder.output);
			flushed = now;
		}
		show_progress(&recorder, now - start);
	}
	session_stop(session);
	progress_clear();
	return finish(&recorder);
}

static void keep_last(struct recording_info *info, uint64_t now, uint64_t last)
{
	uint64_t ticks = multiply_divide(last, info->clock_hz, 0, NSEC_PER_SEC);
	uint64_t skipped;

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

	check_destination(destination);
	session_attach(session, options, id);
	info = &session->engine->info;
	if (destination->last)
		keep_last(&session->recording->info, info->stop_time ?: info->now,
			  destination->last);
	session_drain(session, true);
	session->recording->stop_time = info->stop_time ?: info->now;
	return finish(&recorder);
}
