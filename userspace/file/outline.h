/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A block's outline is the block without the calls and interrupts that begin and end in it.
 * Pairing it leaves the same calls open, and each task in the same state, in a small part of
 * the time. That is how a pass gets to the middle of a recording.
 */
#ifndef XTRACE_FILE_OUTLINE_H
#define XTRACE_FILE_OUTLINE_H

#include "file/codec.h"
#include "file/source.h"

struct outline {
	struct chunk_run *runs;
	size_t nr_runs;
	uint64_t last_clock; /* the latest in the block */
	size_t memory;
};

/* Uses up the block that @decoder has just loaded. Returns NULL if it is damaged. */
struct outline *outline_make(struct decoder *decoder);
void outline_free(struct outline *outline);

#endif
