/* SPDX-License-Identifier: GPL-2.0 */
/* Where each errno began, and which of them a task failed by. */
#ifndef XTRACE_VIEW_ERRORS_ERRORS_H
#define XTRACE_VIEW_ERRORS_ERRORS_H

#include "base/table.h"
#include "calls/calls.h"

struct errors_job {
	struct source *source;
	const struct calls_options *options;
	enum output_format format;
	bool with_source;
	bool with_swallowed; /* even if an outermost call has failed */
};

/* Reads the source, and prints on standard output. */
void errors_show(const struct errors_job *job);

#endif
