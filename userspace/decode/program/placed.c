// SPDX-License-Identifier: GPL-2.0
#include "decode/program/placed.h"

#include <string.h>

#include "base/memory.h"

struct placed placed_new(unsigned int nr_strands)
{
	return (struct placed){ .store = store_open(),
				.strands = xcalloc(nr_strands, sizeof(struct placed_strand)),
				.nr_strands = nr_strands };
}

static void flush(struct placed *placed, struct placed_strand *strand)
{
	if (strand->buffer)
		store_append(&placed->store, &strand->chunks, &strand->buffer->chunk);
	free(strand->buffer);
	strand->buffer = NULL;
}

static struct xtrace_record *make_room(struct placed *placed, struct placed_strand *strand,
				       size_t slots)
{
	void *room;

	if (strand->buffer && chunk_free_slots(&strand->buffer->chunk) < slots)
		flush(placed, strand);
	if (!strand->buffer) {
		strand->buffer = xmalloc(sizeof(*strand->buffer));
		chunk_begin(strand->buffer, &(struct xtrace_chunk){});
	}
	room = strand->buffer->bytes + strand->buffer->chunk.size;
	strand->buffer->chunk.size += slots * XTRACE_SLOT_SIZE;
	return room;
}

void placed_add(struct placed *placed, struct placed_strand *strand, struct xtrace_record record,
		const void *more, size_t nr_more)
{
	struct xtrace_record *room;

	if (strand->marked_stretch != strand->stretch) {
		room = make_room(placed, strand, 1);
		*room = (struct xtrace_record){ sized_tag(PLACED_KIND_STRETCH, 0, 0),
						strand->stretch };
		strand->marked_stretch = strand->stretch;
	}
	room = make_room(placed, strand, 1 + nr_more);
	*room = record;
	if (nr_more)
		memcpy(room + 1, more, nr_more * XTRACE_SLOT_SIZE);
}

void placed_finish(struct placed *placed)
{
	for (unsigned int i = 0; i < placed->nr_strands; i++)
		flush(placed, &placed->strands[i]);
}

void placed_free(struct placed *placed)
{
	for (unsigned int i = 0; i < placed->nr_strands; i++)
		free(placed->strands[i].chunks.chunks);
	free(placed->strands);
	store_close(&placed->store);
}
