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

#include "decode/store.h"
#include "file/builder.h"

/* The records after this one belong in the stretch whose number is its value. */
#define PLACED_KIND_STRETCH 0xfd

struct placed_strand {
	struct stored_chunks chunks;
	uint32_t stretch; /* that records are now added to */

	/* Private. */
	uint32_t marked_stretch;
	union chunk_buffer *buffer;
};

struct placed {
	struct store store;
	struct placed_strand *strands;
	unsigned int nr_strands;
	/* A function's id is its number plus this, which is above all that the recording uses. */
	uint32_t first_id;
};

struct placed placed_new(unsigned int nr_strands);
/* @more is the slots that follow @record. */
void placed_add(struct placed *placed, struct placed_strand *strand, struct xtrace_record record,
		const void *more, size_t nr_more);
/* Must come after the last record is added. */
void placed_finish(struct placed *placed);
void placed_free(struct placed *placed);

#endif
