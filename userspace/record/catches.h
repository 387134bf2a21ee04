/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The calls that have met a trigger. A TRIGGER comes at its call's end, and the ring may have
 * overwritten the beginning, so a file gets a CAUGHT record there.
 */
#ifndef XTRACE_RECORD_CATCHES_H
#define XTRACE_RECORD_CATCHES_H

#include "record/output.h"

/* All zero is empty. */
struct catches {
	struct catch *items;
	size_t count;
};

void catches_find(struct catches *catches, const struct xtrace_chunk *chunk);
/* Writes them as the chunks of @strand, which is no CPU's, and forgets them. */
void catches_write(struct catches *catches, uint32_t strand, struct output *output);

#endif
