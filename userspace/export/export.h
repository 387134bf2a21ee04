/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings in the formats of other tools. cmd/export.c has the table of formats. */
#ifndef XTRACE_EXPORT_EXPORT_H
#define XTRACE_EXPORT_EXPORT_H

#include <stdio.h>

#include "calls/calls.h"

struct export_job {
	struct source *source;
	const struct calls_options *options;
	const char *path;     /* NULL for standard output */
	FILE *out;	      /* the caller closes it, and reports what could not be written */
	enum state state;     /* folded, dot: count only the time in this one; NR_STATES for all */
	size_t limit;	      /* dot: how many functions to draw; 0 for all */
	const char *ids_from; /* xray: the map of an earlier export, or NULL */

	/* html: the function to explain, and by id those that it stands for; NULL to have one chosen. */
	const char *subject;
	const bool *subject_functions;
	bool explains_nothing;
};

void export_chrome(const struct export_job *job);
void export_dot(const struct export_job *job);
void export_folded(const struct export_job *job);
void export_html(const struct export_job *job);
void export_perfetto(const struct export_job *job);
void export_pprof(const struct export_job *job);

/* The part of @split that @job counts. */
static inline uint64_t export_time(const struct export_job *job, const struct split *split)
{
	return job->state == NR_STATES ? split_sum(split) : split->ns[job->state];
}

/* How long the part of the recording is that @job covers. */
uint64_t export_duration(const struct export_job *job);

/* What a timeline calls a mark. */
const char *export_mark_category(const struct mark *mark);
const char *export_mark_name(const struct mark *mark);

/* Warns of options that do nothing to a timeline. */
void export_check_timeline(const struct export_job *job);
/* Warns, and says how to export less, if @count @things are more than @viewer can take. */
void export_check_size(uint64_t count, uint64_t most, const char *things, const char *viewer);

#endif
