/* SPDX-License-Identifier: GPL-2.0 */
/* What top shows: the calls that ended in one interval. */
#ifndef XTRACE_VIEW_TOP_SAMPLE_H
#define XTRACE_VIEW_TOP_SAMPLE_H

#include "base/table.h"
#include "summary/groups.h"

enum top_column {
	TOP_CALLS, /* this and the next two: in a second */
	TOP_SELF,
	TOP_TOTAL,
	TOP_P50,
	TOP_P99,
	TOP_MAX,
	TOP_NAME,
};

struct top_order {
	enum top_column column;
	bool reversed;
};

struct top_row {
	const struct recorded_function *function;
	uint64_t calls;
	uint64_t values[TOP_NAME];
	struct group *group; /* a copy of its sum and its texts; or NULL */
};

/* Starts zeroed. */
struct top_sample {
	const struct recording *recording;
	const struct grouping *grouping;
	struct top_row *rows;
	size_t nr_rows;
	uint64_t start, interval;
	uint64_t calls_per_second;
	size_t dropped; /* functions, by --max-overhead */
};

/* As --sort spells it; NULL past the last. */
const char *top_column_name(enum top_column column);
const char *top_column_title(enum top_column column);

void top_sample_take(struct top_sample *sample, const struct profile *profile, uint64_t interval);
void top_sample_free(struct top_sample *sample);
void top_sample_sort(struct top_sample *sample, struct top_order order);
/* Without a screen: a table; as JSON one line; as CSV more rows of one table. */
void top_sample_print(const struct top_sample *sample, enum output_format format);

#endif
