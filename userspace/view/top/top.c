// SPDX-License-Identifier: GPL-2.0
#include "view/top/top.h"

#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "decode/live.h"
#include "file/gaps.h"
#include "record/session.h"
#include "view/top/screen.h"

/* Chunks wait in memory until all CPUs have been flushed, so this bounds the memory. */
#define STEP (100 * NSEC_PER_MSEC)

struct top {
	struct session session;
	const struct top_options *options;
	struct source *source;
	struct calls *calls;
	struct profile profile;
	struct groups groups;
	struct top_sample sample;
	struct top_screen screen;
	uint64_t paired, sampled; /* how far each has got, in nanoseconds of the recording */
};

static void take_chunk(struct session *session, const struct xtrace_chunk *chunk)
{
	live_add_chunk(container_of(session, struct top, session)->source, chunk);
}

static void pair_until(struct top *top, uint64_t clock)
{
	calls_advance(top->calls, clock);
	top->paired = recording_time(top->session.recording, clock);
}

/* The first drain is for its reading of the clock: the flush then brings all from before it. */
static void catch_up(struct top *top)
{
	uint64_t clock;

	session_drain(&top->session, false);
	clock = top->session.engine->info.now;
	session_drain(&top->session, true);
	pair_until(top, clock);
}

static void end_interval(struct top *top)
{
	if (!top->screen.paused)
		top_sample_take(&top->sample, &top->profile, top->paired - top->sampled);
	top->sample.start = top->sampled;
	top->sample.dropped = top->session.dropped.count;
	top->sampled = top->paired;
	groups_clear(&top->groups);
	profile_clear(&top->profile);
	if (top->options->batch) {
		top_sample_sort(&top->sample, top->options->order);
		top_sample_print(&top->sample, top->options->format);
	} else {
		top_screen_draw(&top->screen, &top->sample);
	}
}

/* Returns whether the recording came to its end in the middle of an interval. */
static bool watch(struct top *top)
{
	const struct top_options *options = top->options;
	int input = options->batch ? -1 : STDIN_FILENO;
	uint64_t intervals = 0;

	while (session_wait(&top->session, input, MIN(STEP, options->interval))) {
		if (!options->batch && top_screen_read_keys(&top->screen))
			top_screen_draw(&top->screen, &top->sample);
		if (top->screen.quit)
			return false;
		catch_up(top);
		if (top->paired - top->sampled < options->interval)
			continue;
		end_interval(top);
		if (++intervals == options->iterations)
			return false;
	}
	return true;
}

int top_run(const struct record_options *recording, const struct top_options *options)
{
	const struct calls_options everything = { .compensate = options->compensate };
	struct top top = {
		.session.take_chunk = take_chunk,
		.options = options,
		.screen.order = options->order,
	};
	struct session *session = &top.session;
	bool ended;

	session_start(session, recording);
	top.sample.recording = session->recording;
	top.source = live_open(session->recording);
	top.sample.grouping = &options->grouping;
	top.groups = (struct groups){ &options->grouping, session->recording, &top.profile };
	if (grouping_is_wanted(&options->grouping)) {
		session_drain(session, false);
		grouping_check(&options->grouping, session->recording);
		top.calls = calls_open(top.source, &everything, &groups_ops, &top.groups);
	} else {
		top.calls = calls_open(top.source, &everything, &profile_ops, &top.profile);
	}
	session_run(session);
	if (!options->batch) {
		top_screen_open();
		top_screen_draw(&top.screen, &top.sample);
	}

	ended = watch(&top);
	if (!options->batch)
		top_screen_close();
	if (ended && options->batch) {
		session_stop(session);
		pair_until(&top, session->recording->stop_time);
		end_interval(&top);
	}
	recording_warn_of_gaps(session->recording, session->engine->info.buffer_size);
	dropped_say(&session->dropped, session->recording);

	calls_close(top.calls);
	top.source->ops->close(top.source);
	groups_clear(&top.groups);
	profile_clear(&top.profile);
	top_sample_free(&top.sample);
	if (!ended)
		session_end_command(session);
	return session_close(session);
}
