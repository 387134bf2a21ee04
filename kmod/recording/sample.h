/* SPDX-License-Identifier: GPL-2.0 */
/* An estimate, from a few chunks of each ring, of what each probe has cost lately. */
#ifndef XTRACE_RECORDING_SAMPLE_H
#define XTRACE_RECORDING_SAMPLE_H

#include "log/lane.h"

/* Prices and costs are in picoseconds. */
struct sample {
	const struct lane *lane;
	u64 call_price;		/* by the fast way */
	u64 hook_price;		/* what a return hook adds to that */
	u64 loss_price;		/* of a record that is dropped */
	u64 cost;
	struct list_head probes;	/* those with a tally */
};

#define for_each_sampled(probe, sample) list_for_each_entry(probe, &(sample)->probes, tally.link)

void xtrace_sample_init(struct sample *sample, const struct lane *lane);
void xtrace_sample_clear(struct sample *sample);

struct tally *xtrace_sample_add(struct sample *sample, u32 id, u64 cost);
void xtrace_sample_ring(struct sample *sample, const struct ring *ring, struct sample_place *place);
void xtrace_sample_rank(struct sample *sample);

#endif
