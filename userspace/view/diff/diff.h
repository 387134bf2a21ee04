/* SPDX-License-Identifier: GPL-2.0 */
/* What changed between two recordings, which may be of different kernels. */
#ifndef XTRACE_VIEW_DIFF_DIFF_H
#define XTRACE_VIEW_DIFF_DIFF_H

#include "base/table.h"
#include "calls/calls.h"
#include "summary/histogram.h"

enum side {
	OLD,
	NEW,
	NR_SIDES
};

/* A function's complete calls in one recording. */
struct tally {
	const struct recorded_function *function; /* NULL if it was not called */
	struct histogram latency;
	uint64_t total;
	uint64_t self;
	double self_squares;
	unsigned int nr_functions; /* clones and namesakes that are counted together */
};

struct change {
	struct tally tallies[NR_SIDES];
	bool has_namesake; /* another change has the same name */
};

struct diff {
	const struct recording *recordings[NR_SIDES];
	struct change *changes; /* largest first, by self time */
	size_t nr_changes;
};

void diff_read(struct diff *diff, struct source *const sources[NR_SIDES],
	       const struct calls_options *const options[NR_SIDES]);
void diff_clear(struct diff *diff);
void diff_print(const struct diff *diff, enum output_format format, bool with_source);

/* How long @name is without what the compiler has added to it, such as ".isra.0". */
size_t diff_name_length(const char *name);

/* The side to name a change by. */
static inline const struct tally *change_tally(const struct change *change)
{
	return &change->tallies[change->tallies[NEW].function ? NEW : OLD];
}

static inline int64_t change_in_self(const struct change *change)
{
	return (int64_t)(change->tallies[NEW].self - change->tallies[OLD].self);
}

/* Whether chance could have made the difference. Both sides must have calls. */
bool calls_are_noise(const struct change *change);
bool self_is_noise(const struct change *change);
bool percentile_is_noise(const struct change *change, double percent);

#endif
