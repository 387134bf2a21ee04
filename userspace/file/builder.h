/* SPDX-License-Identifier: GPL-2.0 */
/* Packs records into chunks, as the module does, for those who have no ring. */
#ifndef XTRACE_FILE_BUILDER_H
#define XTRACE_FILE_BUILDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/record.h"

union chunk_buffer {
	struct xtrace_chunk chunk;
	unsigned char bytes[XTRACE_CHUNK_SIZE];
};

static inline const struct xtrace_record *chunk_end(const struct xtrace_chunk *chunk)
{
	return chunk->records + (chunk->size - sizeof(*chunk)) / XTRACE_SLOT_SIZE;
}

static inline bool chunk_size_is_sound(const struct xtrace_chunk *chunk)
{
	return chunk->size >= sizeof(*chunk) && chunk->size <= XTRACE_CHUNK_SIZE &&
	       chunk->size % XTRACE_SLOT_SIZE == 0;
}

/* When it begins: its first record may have read the clock before its header did. */
static inline uint64_t chunk_time(const struct xtrace_chunk *chunk)
{
	if (chunk->size > sizeof(*chunk) && chunk->records[0].time < chunk->time)
		return chunk->records[0].time;
	return chunk->time;
}

static inline size_t chunk_free_slots(const struct xtrace_chunk *chunk)
{
	return (XTRACE_CHUNK_SIZE - chunk->size) / XTRACE_SLOT_SIZE;
}

/* Copies the header's fields but for the size, and leaves no records. */
void chunk_begin(union chunk_buffer *buffer, const struct xtrace_chunk *header);

/* These return false, and add nothing, if the chunk has no room. */
bool chunk_add_call(union chunk_buffer *buffer, uint64_t time, unsigned int kind, uint32_t id,
		    uint32_t frame);
bool chunk_add_sized(union chunk_buffer *buffer, uint64_t time, unsigned int kind,
		     unsigned int detail, uint32_t value, const void *payload, size_t size);

#endif
