// SPDX-License-Identifier: GPL-2.0
#include "decode/stream.h"

#include "base/memory.h"

void stream_open(struct stream *stream, struct source *source)
{
	*stream = (struct stream){
		.source = source,
		.timebase = recording_timebase(source->recording),
		.clock = source->recording->info.start_time,
		.current = &stream->nothing,
	};
}

void stream_close(struct stream *stream)
{
	for (unsigned int i = 0; i < stream->nr_strands; i++) {
		stream->source->ops->close_strand(stream->source, stream->strands[i]->cursor);
		free(stream->strands[i]);
	}
	free(stream->strands);
	free(stream->heap);
}

bool stream_is_in_gap(const struct stream *stream)
{
	for (unsigned int i = 0; i < stream->nr_strands; i++)
		if (strand_is_in_gap(stream->strands[i]))
			return true;
	return false;
}

static enum continuity continuity_of(const struct stream_strand *strand,
				     const struct xtrace_chunk *chunk)
{
	if (!strand->begun)
		return chunk->sequence || chunk->lost ? CHUNK_LATE : CHUNK_FIRST;
	if (chunk->sequence != strand->sequence + 1 || chunk->lost != strand->lost)
		return CHUNK_AFTER_GAP;
	return CHUNK_FOLLOWS;
}

static bool refill(struct stream *stream, struct stream_strand *strand)
{
	struct source *source = stream->source;
	const struct chunk_run *run = NULL;
	const struct xtrace_chunk *chunk;

	if (stream->skip_before && source->skipping)
		run = source->skipping->next_outline(source, strand->cursor, stream->skip_before);
	chunk = run ? run->chunk : source->ops->next_chunk(source, strand->cursor);
	strand->dry = !chunk;
	if (!chunk)
		return false;
	strand->chunk = chunk;
	strand->next = chunk->records;
	strand->end = chunk_end(chunk);
	strand->continuity = continuity_of(strand, chunk);
	strand->newly_lost = chunk->lost > strand->lost ? chunk->lost - strand->lost : 0;
	strand->sequence = run ? run->last_sequence : chunk->sequence;
	strand->lost = chunk->lost;
	strand->begun = true;
	strand->announced = false;
	return true;
}

static inline struct waiting_strand waiting(struct stream_strand *strand)
{
	uint64_t clock = strand->announced ? strand->next->time : chunk_time(strand->chunk);

	return (struct waiting_strand){ MAX(clock, strand->clock), strand };
}

/* The order must not depend on where a pass began, so a tie goes to the lower strand. */
static inline bool comes_before(struct waiting_strand one, struct waiting_strand other)
{
	return one.clock < other.clock ||
	       (one.clock == other.clock && one.strand->index < other.strand->index);
}

static void heap_push(struct stream *stream, struct waiting_strand item)
{
	struct waiting_strand *heap = stream->heap;
	unsigned int at = stream->nr_waiting++;

	for (; at && comes_before(item, heap[(at - 1) / 2]); at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = item;
}

/* Takes out the oldest, and puts @item in. */
static inline struct waiting_strand heap_exchange(struct stream *stream, struct waiting_strand item)
{
	struct waiting_strand *heap = stream->heap, oldest = heap[0];
	unsigned int count = stream->nr_waiting, at = 0, child;

	for (; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && comes_before(heap[child + 1], heap[child]);
		if (!comes_before(heap[child], item))
			break;
		heap[at] = heap[child];
	}
	heap[at] = item;
	return oldest;
}

bool stream_turn(struct stream *stream)
{
	struct stream_strand *strand = stream->current;
	struct waiting_strand oldest;

	if (strand->next != strand->end || (strand != &stream->nothing && refill(stream, strand))) {
		oldest = waiting(strand);
		if (stream->nr_waiting && comes_before(stream->heap[0], oldest))
			oldest = heap_exchange(stream, oldest);
	} else if (stream->nr_waiting) {
		oldest = heap_exchange(stream, stream->heap[--stream->nr_waiting]);
	} else {
		stream->current = &stream->nothing;
		return false;
	}

	if (oldest.clock >= stream->horizon) {
		heap_push(stream, oldest);
		stream->current = &stream->nothing;
		return false;
	}
	stream->current = oldest.strand;
	stream->limit = stream->horizon - 1;
	if (stream->nr_waiting) {
		const struct waiting_strand *next = &stream->heap[0];

		stream->limit = MIN(stream->limit,
				    next->clock - (next->strand->index < oldest.strand->index));
	}
	return true;
}

void stream_allow(struct stream *stream, uint64_t horizon)
{
	struct source *source = stream->source;

	stream->horizon = horizon;
	stream->limit = 0;
	stream->heap = xreallocarray(stream->heap, source->nr_strands + 1, sizeof(*stream->heap));
	while (stream->nr_strands < source->nr_strands) {
		struct stream_strand *strand = xcalloc(1, sizeof(*strand));

		strand->cursor = source->ops->open_strand(source, stream->nr_strands);
		strand->index = stream->nr_strands;
		strand->dry = true;
		*ARRAY_APPEND(stream->strands, stream->nr_strands) = strand;
	}
	for (unsigned int i = 0; i < stream->nr_strands; i++)
		if (stream->strands[i]->dry && refill(stream, stream->strands[i]))
			heap_push(stream, waiting(stream->strands[i]));
}
