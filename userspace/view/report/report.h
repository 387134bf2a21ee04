/* SPDX-License-Identifier: GPL-2.0 */
/* A recording summed up: by function, by call path, or as histograms of latency. */
#ifndef XTRACE_VIEW_REPORT_REPORT_H
#define XTRACE_VIEW_REPORT_REPORT_H

#include "base/table.h"
#include "summary/groups.h"

/* What a row says of a function, in the order of the columns. */
enum figure {
	FIGURE_CALLS,
	FIGURE_INCOMPLETE,
	FIGURE_TOTAL,
	FIGURE_SELF,
	FIGURE_MIN,
	FIGURE_P50,
	FIGURE_P90,
	FIGURE_P99,
	FIGURE_MAX,
	FIGURE_SLEEPING,
	FIGURE_RUNNABLE,
	FIGURE_INTERRUPT,
	FIGURE_UNKNOWN, /* a column only where there is any */
	NR_FIGURES,
	SORT_BY_NAME = NR_FIGURES,
	SORT_BY_SUM,
};

extern const struct column figure_columns[NR_FIGURES];

uint64_t figure_of(const struct profile_row *row, enum figure figure);

struct report {
	struct source *source;
	const struct calls_options *options;
	enum output_format format;
	bool with_source;
	struct grouping grouping;
	enum figure sort;
	size_t limit; /* of functions, or of the paths below each call */

	size_t most_paths; /* of a tree, the heaviest; 0 for all */

	/* What has been read. */
	struct profile profile;
	struct groups groups;
	uint64_t calls, functions;
};

/* Each reads the recording, and prints. @chosen says, by id, which functions to draw. */
void report_functions(struct report *report);
void report_tree(struct report *report);
void report_histograms(struct report *report, const bool *chosen);

/* Fills the profile, with its rows in the order asked for. */
void report_read(struct report *report);

/* What comes before and after each of those. In JSON, what lies between is the value of @key. */
void report_begin(const struct report *report, const char *key);
void report_end(struct report *report);

/* "name" and "module"; with --source, "file" and "line" too. */
json_t *report_function_json(const struct report *report, const struct recorded_function *function);
/* With --source, two spaces and "file:line", if that is known. */
void report_print_source(const struct report *report, const struct recorded_function *function);

#endif
