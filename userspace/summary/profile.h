/* SPDX-License-Identifier: GPL-2.0 */
/* Calls summed up by function. All zero is empty. */
#ifndef XTRACE_SUMMARY_PROFILE_H
#define XTRACE_SUMMARY_PROFILE_H

#include "calls/calls.h"
#include "summary/histogram.h"

/* What every call adds to comes first, and fills one cache line. */
struct profile_row {
	struct split total; /* of outermost calls */
	uint64_t self;
	struct histogram latency; /* its count is that of the complete calls */
	uint64_t incomplete;
	const struct recorded_function *function;
} __attribute__((aligned(64)));

static inline void profile_row_add(struct profile_row *row, const struct call *call)
{
	if (call->ending != CALL_COMPLETE) {
		row->incomplete += !call->continued;
		return;
	}
	row->self += call->self;
	split_add(&row->total, &call->outermost);
	histogram_add(&row->latency, call->duration);
}

/* A MARK_TRIGGER, or a MARK_OFF that kept the overhead budget. */
struct profile_mark {
	struct mark mark; /* with no pointer left but to its function */
	struct thread thread;
};

struct profile {
	struct profile_row **rows; /* in no order; the consumer may sort them */
	size_t nr_rows;
	struct profile_mark *marks; /* in the order of time */
	size_t nr_marks;
	struct profile_row **by_id;
	uint32_t nr_ids;
};

/* Fills the struct profile that is its context. */
extern const struct calls_ops profile_ops;

/* For a consumer with callbacks of its own: call these from @end and @mark. */
void profile_add(struct profile *profile, const struct call *call);
void profile_add_mark(struct profile *profile, const struct mark *mark);

/* Frees what it holds, and leaves it empty. */
void profile_clear(struct profile *profile);

#endif
