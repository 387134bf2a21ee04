/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_BUFFER_H
#define XTRACE_LOG_BUFFER_H

#include "log/capture.h"
#include "log/census.h"
#include "log/plan.h"
#include "log/stopwatch.h"
#include "log/writer.h"
#include "ring/ring.h"

#define LAST_CALLS 64

/* How far the budget has sampled a ring. */
struct sample_place {
	u64 chunk, lost;
	unsigned int slots;
};

/* What a lane has on one CPU. */
struct buffer {
	struct ring ring;
	struct xtrace_record scratch[WRITER_LEVELS][CAPTURE_MAX_SLOTS + PLAN_MAX_SLOTS];

	/* For the budget. Idle tasks count in neither time. */
	struct stopwatch watched, busy;
	struct census census;
	struct sample_place sampled;

	/* For --dump-on-oops. */
	unsigned int nr_last_calls;
	struct xtrace_record last_calls[LAST_CALLS];
};

#endif
