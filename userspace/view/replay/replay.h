/* SPDX-License-Identifier: GPL-2.0 */
/* Calls one by one, in the order in which they began. */
#ifndef XTRACE_VIEW_REPLAY_REPLAY_H
#define XTRACE_VIEW_REPLAY_REPLAY_H

#include "base/table.h"
#include "calls/calls.h"

struct replay {
	struct source *source;
	const struct calls_options *options;
	enum output_format format;
	bool with_source;
	bool with_pauses; /* in JSON and CSV; people always see them */
	uint64_t latest;  /* private: the time of the last line */
};

void replay_text(struct replay *replay);
void replay_data(struct replay *replay);

/* A pause matters if it held up a call that is shown, and for no less than --min-time. */
static inline bool replay_shows_pause(const struct replay *replay, const struct pause *pause)
{
	return pause->call && pause->end - pause->start >= replay->options->min_time;
}

/* As between a call's brackets: fd=3, buf=0x7ffd1000 */
void replay_print_arguments(FILE *out, const struct recording *recording, const struct call *call);

#endif
