/* SPDX-License-Identifier: GPL-2.0 */
/* One pass over a source. By itself it foresees nothing, and judges --min-time as a call ends. */
#ifndef XTRACE_CALLS_PASS_H
#define XTRACE_CALLS_PASS_H

#include "calls/pairing.h"

/* Between open and start, the caller may set calls.foresee. */
struct calls *pass_open(struct source *source, const struct calls_options *options,
			const struct calls_ops *ops, void *context);
void pass_start(struct calls *calls);
/* Instead: takes up the state at this reading of the clock, within --time, and reports nothing. */
void pass_start_at(struct calls *calls, uint64_t clock);
/* Goes through a few more records. Returns false once the pass is over. */
bool pass_step(struct calls *calls);
/* Goes through the records from before this reading of the clock. */
void pass_advance(struct calls *calls, uint64_t clock);
/* Ends the calls that are still open. */
void pass_finish(struct calls *calls);
/* What tracing added to a call on average, in what has been reported. */
uint64_t pass_mean_cost(const struct calls *calls);
void pass_free(struct calls *calls);

/* The first reading of the clock that is @time or more after the start. */
uint64_t pass_clock_at(const struct recording *recording, uint64_t time);

#endif
