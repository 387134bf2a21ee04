// SPDX-License-Identifier: GPL-2.0
/* Copies the recording's chunks, or its outlines, and puts each placed record where it belongs. */
#include "decode/program/splice.h"

#include <string.h>

#include "base/memory.h"
#include "decode/program/records.h"
#include "file/builder.h"

#define CHUNK_SLOTS ((XTRACE_CHUNK_SIZE - sizeof(struct xtrace_chunk)) / XTRACE_SLOT_SIZE)

struct splice {
	struct source source;
	struct source *kernel;
	struct placed placed;
};

struct cursor {
	/* In the recording. */
	void *kernel;
	const struct xtrace_record *next, *end;
	uint64_t sequence, clock;
	uint32_t stretch;
	bool past_outlines;

	/* In the placed records. */
	const struct stored_chunks *chunks;
	size_t next_chunk;
	struct xtrace_chunk *chunk;
	const struct xtrace_record *guest; /* the next one, or NULL */
	uint32_t guest_stretch;
	uint64_t due; /* it comes before the kernel's records from this time on */

	struct chunk_run run;
	union chunk_buffer buffer;
};

static struct splice *splice_of(const struct source *source)
{
	return container_of(source, struct splice, source);
}

/* The end of the records that belong together: a cost, the call that it is of, and its values. */
static inline const struct xtrace_record *end_of_group(const struct xtrace_record *first,
						       const struct xtrace_record *end)
{
	const struct xtrace_record *next = first + 1 + payload_slots(first);
	bool after_cost = record_kind(first) == XTRACE_KIND_COST;

	while (next < end &&
	       (kind_is_value(record_kind(next)) ||
		(after_cost && record_kind(next) < XTRACE_KIND_SIZED)) &&
	       (size_t)(next - first) + payload_slots(next) < CHUNK_SLOTS) {
		next += 1 + payload_slots(next);
		after_cost = false;
	}
	return next;
}

/* Goes to the first placed record from @record on that is of this stretch or of a later one. */
static void find_guest(const struct splice *splice, struct cursor *cursor,
		       const struct xtrace_record *record)
{
	cursor->guest = NULL;
	cursor->due = UINT64_MAX;
	for (;; record += 1 + payload_slots(record)) {
		if (!record || record == chunk_end(cursor->chunk)) {
			if (cursor->next_chunk == cursor->chunks->count)
				return;
			cursor->chunk = store_read(&splice->placed.store, cursor->chunks,
						   cursor->next_chunk++, cursor->chunk);
			record = cursor->chunk->records;
		}
		if (record_kind(record) == PLACED_KIND_STRETCH)
			cursor->guest_stretch = record->value;
		else if (cursor->guest_stretch >= cursor->stretch)
			break;
	}
	cursor->guest = record;
	if (cursor->guest_stretch == cursor->stretch)
		cursor->due = record->time + (record_kind(record) != PROGRAM_KIND_INSIDE);
}

static void begin_stretch(const struct splice *splice, struct cursor *cursor)
{
	cursor->stretch++;
	find_guest(splice, cursor, cursor->guest);
}

static struct xtrace_record *append(struct cursor *cursor, const struct xtrace_record *first,
				    const struct xtrace_record *end)
{
	void *place = cursor->buffer.bytes + cursor->buffer.chunk.size;

	cursor->buffer.chunk.size += (end - first) * XTRACE_SLOT_SIZE;
	return memcpy(place, first, (end - first) * XTRACE_SLOT_SIZE);
}

static inline bool guest_is_due(const struct cursor *cursor, uint64_t clock)
{
	return clock >= cursor->due && cursor->due != UINT64_MAX;
}

/* Copies the kernel's records up to the next guest. Returns false if the chunk is full first. */
static bool copy_kernel(const struct splice *splice, struct cursor *cursor)
{
	const struct xtrace_record *first = cursor->next, *record = first, *after;
	size_t room = chunk_free_slots(&cursor->buffer.chunk);
	bool fits = true;

	for (; record < cursor->end; record = after) {
		cursor->clock = MAX(cursor->clock, record->time);
		if (guest_is_due(cursor, cursor->clock))
			break;
		after = end_of_group(record, cursor->end);
		fits = (size_t)(after - first) <= room;
		if (!fits)
			break;
		if (record_kind(record) == XTRACE_KIND_TASK)
			begin_stretch(splice, cursor);
	}
	append(cursor, first, record);
	cursor->next = record;
	return fits;
}

/* Returns false if the chunk is full. */
static bool copy_guest(const struct splice *splice, struct cursor *cursor)
{
	const struct xtrace_record *after = end_of_group(cursor->guest, chunk_end(cursor->chunk));
	struct xtrace_record *copy;

	if ((size_t)(after - cursor->guest) > chunk_free_slots(&cursor->buffer.chunk))
		return false;
	copy = append(cursor, cursor->guest, after);
	if (record_kind(copy) < XTRACE_KIND_SIZED)
		copy->tag += splice->placed.first_id;
	else if (record_kind(copy) == PROGRAM_KIND_INSIDE)
		copy->value += splice->placed.first_id;
	find_guest(splice, cursor, after);
	return true;
}

static struct xtrace_chunk *fill(const struct splice *splice, struct cursor *cursor)
{
	while (copy_kernel(splice, cursor) && cursor->next < cursor->end &&
	       copy_guest(splice, cursor))
		;
	return &cursor->buffer.chunk;
}

/* Begins a chunk for what did not fit in the last. Returns false if nothing is left. */
static bool take_rest(struct cursor *cursor)
{
	struct xtrace_chunk *own = &cursor->buffer.chunk;

	if (cursor->next == cursor->end)
		return false;
	own->sequence++;
	own->time = cursor->clock;
	own->size = sizeof(*own);
	return true;
}

/*
 * Begins a chunk for the recording's, numbered anew but with its gap kept. Returns false for
 * one that says nothing: its time would hold back the guests that are earlier.
 */
static bool take_input(const struct splice *splice, struct cursor *cursor,
		       const struct xtrace_chunk *chunk, uint64_t last_sequence)
{
	struct xtrace_chunk *own = &cursor->buffer.chunk;
	bool begun = cursor->stretch;
	bool follows = begun && chunk->sequence == cursor->sequence + 1 && chunk->lost == own->lost;
	uint64_t sequence = begun ? own->sequence + 1 + !follows : chunk->sequence;

	cursor->clock = MAX(cursor->clock, chunk_time(chunk));
	cursor->next = chunk->records;
	cursor->end = chunk_end(chunk);
	cursor->sequence = last_sequence;
	if (follows && cursor->next == cursor->end)
		return false;
	if (!follows)
		begin_stretch(splice, cursor);
	chunk_begin(&cursor->buffer, chunk);
	own->sequence = sequence;
	own->time = chunk_time(chunk);
	return true;
}

static const struct xtrace_chunk *next_chunk(struct source *source, void *place)
{
	const struct splice *splice = splice_of(source);
	struct source *kernel = splice->kernel;
	struct cursor *cursor = place;

	cursor->past_outlines = true;
	for (bool ready = take_rest(cursor); !ready;) {
		const struct xtrace_chunk *chunk = kernel->ops->next_chunk(kernel, cursor->kernel);

		if (!chunk)
			return NULL;
		ready = take_input(splice, cursor, chunk, chunk->sequence);
	}
	return fill(splice, cursor);
}

static const struct chunk_run *next_outline(struct source *source, void *place, uint64_t clock)
{
	const struct splice *splice = splice_of(source);
	struct source *kernel = splice->kernel;
	struct cursor *cursor = place;

	if (cursor->past_outlines)
		return NULL;
	for (bool ready = take_rest(cursor); !ready;) {
		const struct chunk_run *run = kernel->skipping->next_outline(kernel, cursor->kernel,
									     clock);

		if (!run)
			return NULL;
		ready = take_input(splice, cursor, run->chunk, run->last_sequence);
	}
	cursor->run.chunk = fill(splice, cursor);
	cursor->run.last_sequence = cursor->run.chunk->sequence;
	return &cursor->run;
}

static void prepare(struct source *source, uint64_t clock)
{
	struct source *kernel = splice_of(source)->kernel;

	kernel->skipping->prepare(kernel, clock);
}

static double records_before(const struct source *source, uint64_t clock)
{
	const struct source *kernel = splice_of(source)->kernel;

	return kernel->skipping->records_before(kernel, clock);
}

static void *open_strand(struct source *source, unsigned int strand)
{
	const struct splice *splice = splice_of(source);
	struct cursor *cursor = xcalloc(1, sizeof(*cursor));

	cursor->kernel = splice->kernel->ops->open_strand(splice->kernel, strand);
	cursor->chunks = &splice->placed.strands[strand].chunks;
	return cursor;
}

static void close_strand(struct source *source, void *place)
{
	struct source *kernel = splice_of(source)->kernel;
	struct cursor *cursor = place;

	kernel->ops->close_strand(kernel, cursor->kernel);
	free(cursor->chunk);
	free(cursor);
}

static void close_splice(struct source *source)
{
	struct splice *splice = splice_of(source);

	splice->kernel->ops->close(splice->kernel);
	placed_free(&splice->placed);
	free(splice);
}

struct source *splice_open(struct source *kernel, const struct placed *placed)
{
	static const struct source_ops ops = { open_strand, next_chunk, close_strand,
					       close_splice };
	static const struct skipping_ops skipping = { next_outline, prepare, records_before };
	struct splice *splice = xmalloc(sizeof(*splice));

	/* Placing has read all of the recording, so its damage is known. */
	*splice = (struct splice){ *kernel, kernel, *placed };
	splice->source.ops = &ops;
	splice->source.skipping = kernel->skipping ? &skipping : NULL;
	splice->source.cursors_memory += kernel->nr_strands *
					 (sizeof(struct cursor) + XTRACE_CHUNK_SIZE);
	return &splice->source;
}
