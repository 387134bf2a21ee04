/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps chunks in a temporary file, so that many take little more memory than a few. */
#ifndef XTRACE_DECODE_STORE_H
#define XTRACE_DECODE_STORE_H

#include <stdio.h>
#include <sys/types.h>
#include <xtrace/record.h>

struct store {
	FILE *file;
	off_t size;
};

/* Some of a store's chunks, in their order. Its owner frees @chunks. */
struct stored_chunks {
	struct stored_chunk *chunks;
	size_t count;
};

struct store store_open(void);
void store_close(struct store *store);

/* These two end the program if they fail. */
void store_append(struct store *store, struct stored_chunks *list,
		  const struct xtrace_chunk *chunk);
/* Reallocates @room, which may be NULL, to hold the chunk. Any thread may call it. */
struct xtrace_chunk *store_read(const struct store *store, const struct stored_chunks *list,
				size_t index, struct xtrace_chunk *room);

#endif
