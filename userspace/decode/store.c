// SPDX-License-Identifier: GPL-2.0
#include "decode/store.h"

#include <stdint.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/outfile.h"

struct stored_chunk {
	off_t offset;
	uint32_t size;
};

struct store store_open(void)
{
	return (struct store){ .file = scratch_file() };
}

void store_close(struct store *store)
{
	fclose(store->file);
}

void store_append(struct store *store, struct stored_chunks *list, const struct xtrace_chunk *chunk)
{
	if (pwrite(fileno(store->file), chunk, chunk->size, store->size) != (ssize_t)chunk->size)
		die("cannot write a temporary file in %s: %m", scratch_directory());
	*ARRAY_APPEND(list->chunks, list->count) = (struct stored_chunk){ store->size,
									  chunk->size };
	store->size += chunk->size;
}

struct xtrace_chunk *store_read(const struct store *store, const struct stored_chunks *list,
				size_t index, struct xtrace_chunk *room)
{
	const struct stored_chunk *stored = &list->chunks[index];

	room = xreallocarray(room, stored->size, 1);
	if (pread(fileno(store->file), room, stored->size, stored->offset) != (ssize_t)stored->size)
		die("cannot read a temporary file: %m");
	return room;
}
