/* SPDX-License-Identifier: GPL-2.0 */
/* Calls one by one, in the order in which they began. */
#ifndef XTRACE_VIEW_REPLAY_REPLAY_H
#define XTRACE_VIEW_REPLAY_REPLAY_H

#include "base/spool.h"
#include "base/table.h"
#include "base/terminal.h"
#include "calls/calls.h"
#include "view/fields.h"

struct replay {
	struct source *source;
	const struct calls_options *options;
	enum output_format format;
	bool with_source;
	bool with_pauses; /* in JSON and CSV; people always see them */

	/* Private. */
	struct spool *spool;
	uint64_t latest; /* the time of the last line */
	bool on_terminal;
	const char *dim, *reset; /* colours */
};

void replay_text(struct replay *replay);
void replay_data(struct replay *replay);

/* A pause matters if it held up a call that is shown, and for no less than --min-time. */
static inline bool replay_shows_pause(const struct replay *replay, const struct pause *pause)
{
	return pause->call && pause->end - pause->start >= replay->options->min_time;
}

static inline void replay_read(struct replay *replay, const struct calls_ops *ops)
{
	replay->on_terminal = output_is_terminal();
	replay->spool = spool_open(stdout);
	calls_read(replay->source, replay->options, ops, replay);
	spool_close(replay->spool);
}

/* On a terminal, lines take the place of the progress, and each shows at once. */
static inline void replay_begin_line(const struct replay *replay)
{
	if (replay->on_terminal)
		progress_end();
}

static inline void replay_end_line(const struct replay *replay)
{
	spool_text(replay->spool, "\n");
	if (replay->on_terminal)
		fflush(spool_file(replay->spool));
}

#endif
