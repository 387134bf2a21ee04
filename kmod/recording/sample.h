/* SPDX-License-Identifier: GPL-2.0 */
/* An estimate, from a few chunks of each ring, of what each function has cost lately. */
#ifndef XTRACE_RECORDING_SAMPLE_H
#define XTRACE_RECORDING_SAMPLE_H

#include "ring/ring.h"

#define SAMPLE_BITS 11

/* Costs are in picoseconds. */
struct sampled_function {
	u32 id;
	u32 calls;		/* of which both ends were seen */
	u64 ticks;		/* that those took */
	u64 cost;
	u64 exposure;		/* what it would cost more, were those dropped that it jumps to */
};

struct sample {
	u64 call_price;		/* by the usual way */
	u64 hook_price;		/* what a return hook adds to that */
	u64 loss_price;		/* of a record that is dropped */
	u64 cost;
	struct sampled_function functions[1 << SAMPLE_BITS];	/* a hash table, until ranked */
};

/* How far a ring has been sampled. */
struct sample_place {
	u64 chunk, lost;
	unsigned int slots;
};

struct sampled_function *sample_add(struct sample *sample, u32 id, u64 cost);
void sample_ring(struct sample *sample, const struct ring *ring, struct sample_place *place);
unsigned int sample_rank(struct sample *sample);

#endif
