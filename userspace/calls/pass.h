/* SPDX-License-Identifier: GPL-2.0 */
/* One pass over a source. It ignores calls_ops.foresee and calls_options.min_time by itself. */
#ifndef XTRACE_CALLS_PASS_H
#define XTRACE_CALLS_PASS_H

#include "calls/pairing.h"

/* Between open and start, the caller may set calls.foresee. */
struct calls *pass_open(struct source *source, const struct calls_options *options,
			const struct calls_ops *ops, void *context);
void pass_start(struct calls *calls);
/* Goes through a few more records. Returns false once the pass is over. */
bool pass_step(struct calls *calls);
/* Goes through the records from before this reading of the clock. */
void pass_advance(struct calls *calls, uint64_t clock);
/* Ends the calls that are still open. */
void pass_finish(struct calls *calls);
void pass_free(struct calls *calls);

#endif
