// SPDX-License-Identifier: GPL-2.0
#include "file/builder.h"

#include <string.h>
#include <sys/param.h>

void chunk_begin(union chunk_buffer *buffer, const struct xtrace_chunk *header)
{
	buffer->chunk = *header;
	buffer->chunk.size = sizeof(buffer->chunk);
}

static bool add(union chunk_buffer *buffer, const struct xtrace_record *record, const void *payload,
		size_t size)
{
	size_t padded = roundup(size, XTRACE_SLOT_SIZE);
	unsigned char *place = buffer->bytes + buffer->chunk.size;

	if (chunk_free_slots(&buffer->chunk) < 1 + padded / XTRACE_SLOT_SIZE)
		return false;
	place = mempcpy(place, record, sizeof(*record));
	if (size)
		memset(mempcpy(place, payload, size), 0, padded - size);
	buffer->chunk.size += sizeof(*record) + padded;
	return true;
}

bool chunk_add_call(union chunk_buffer *buffer, uint64_t time, unsigned int kind, uint32_t id,
		    uint32_t frame)
{
	return add(buffer, &(struct xtrace_record){ kind << XTRACE_KIND_SHIFT | id, frame, time },
		   NULL, 0);
}

bool chunk_add_sized(union chunk_buffer *buffer, uint64_t time, unsigned int kind,
		     unsigned int detail, uint32_t value, const void *payload, size_t size)
{
	const struct xtrace_record record = { sized_tag(kind, detail, size), value, time };

	return howmany(size, XTRACE_SLOT_SIZE) <= XTRACE_SLOTS_MASK &&
	       add(buffer, &record, payload, size);
}
