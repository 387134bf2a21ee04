/* SPDX-License-Identifier: GPL-2.0 */
/* A live table of a recording that is never written down. */
#ifndef XTRACE_VIEW_TOP_TOP_H
#define XTRACE_VIEW_TOP_TOP_H

#include "record/options.h"
#include "view/top/sample.h"

struct top_options {
	uint64_t interval;
	uint64_t iterations; /* 0 for no end */
	struct top_order order;
	struct grouping grouping;
	enum output_format format;
	bool compensate;
	bool batch; /* print one table after another, instead of drawing a screen */
};

/* Returns the program's exit status. */
int top_run(const struct record_options *recording, const struct top_options *options);

#endif
