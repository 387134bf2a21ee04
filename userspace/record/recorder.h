/* SPDX-License-Identifier: GPL-2.0 */
/* Recordings into files. Each function returns the program's exit status. */
#ifndef XTRACE_RECORD_RECORDER_H
#define XTRACE_RECORD_RECORDER_H

#include "base/table.h"
#include "record/options.h"
#include "record/series.h"

struct destination {
	const char *path;
	enum output_format format; /* of the summary; as text, it is a note */
	uint64_t last;		   /* of a snapshot: only this many nanoseconds, or 0 for all */
	bool leaves_paused;	   /* a snapshot does not rearm its recorder */
	bool switches;		   /* each catch gets a file of a series */
	struct series_bound bound;
};

int record_to_file(const struct record_options *options, const struct destination *destination);
int snapshot_to_file(uint32_t id, const struct record_options *options,
		     const struct destination *destination);

#endif
