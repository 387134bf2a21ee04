/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The programs' records, sorted by the strand of the recording that they belong in.
 *
 * A strand is a series of stretches, numbered from 1. One begins at each TASK, and at each chunk
 * that does not follow its predecessor, so it is at most one task's. Within its stretch, a record
 * belongs before the first of the kernel's that is later; an INSIDE, that is no earlier.
 */
#ifndef XTRACE_DECODE_PROGRAM_PLACED_H
#define XTRACE_DECODE_PROGRAM_PLACED_H

#include <stdint.h>
#include <stdlib.h>

#include "decode/store.h"

/* The records after this one belong in the stretch whose number is its value. */
#define PLACED_KIND_STRETCH 0xfd

struct placed {
	struct store store;
	struct stored_chunks *strands;
	unsigned int nr_strands;
	/* A function's id is its number plus this, which is above all that the recording uses. */
	uint32_t first_id;
};

static inline void placed_free(struct placed *placed)
{
	for (unsigned int i = 0; i < placed->nr_strands; i++)
		free(placed->strands[i].chunks);
	free(placed->strands);
	store_close(&placed->store);
}

#endif
