// SPDX-License-Identifier: GPL-2.0
/* Puts a pass together with the foresight that its consumer needs, or the threads that it allows. */
#include "calls/calls.h"

#include "calls/foresight.h"
#include "calls/pass.h"
#include "calls/slices.h"

struct calls *calls_open(struct source *source, const struct calls_options *options,
			 const struct calls_ops *ops, void *context)
{
	struct calls *calls = pass_open(source, options, ops, context);

	if (options->from && source->skipping)
		source->skipping->prepare(source, pass_clock_at(source->recording, options->from));
	if (ops->foresee || options->keeps || (options->min_time && (ops->begin || ops->pause))) {
		calls->foresight = foresight_open(source, options);
		calls->foresee = foresight_tell;
		/* Outcomes are foreseen in the order of time. */
		calls->runs_ahead = false;
	}
	pass_start(calls);
	return calls;
}

void calls_advance(struct calls *calls, uint64_t clock)
{
	pass_advance(calls, clock);
}

void calls_close(struct calls *calls)
{
	pass_finish(calls);
	calls->stream.source->mean_cost_ps = pass_mean_cost(calls);
	if (calls->foresight)
		foresight_close(calls->foresight);
	pass_free(calls);
}

void calls_read(struct source *source, const struct calls_options *options,
		const struct calls_ops *ops, void *context)
{
	struct calls *calls = calls_open(source, options, ops, context);
	unsigned int slices = slices_count(calls);

	if (slices > 1)
		calls = slices_run(calls, slices);
	while (pass_step(calls))
		;
	calls_close(calls);
	if (options->progress)
		options->progress(1);
}
