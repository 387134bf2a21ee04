// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/memory.h"
#include "file/codec.h"

/*
 * zstd's levels. At -N it looks for a match at every Nth byte, and leaves the rest as it is.
 * In times it finds many short matches, which cost much and save little.
 */
#define CODES_LEVEL (-4)
#define LOW_LEVEL (-1000)
#define HIGH_LEVEL (-300)
#define EXTRAS_LEVEL (-4)

#define GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

/* No slot of a chunk needs more of the extras than its own size. */
static void make_room(struct encoder *encoder, size_t slots)
{
	struct columns *columns = &encoder->columns;

	if (slots <= encoder->capacity)
		return;
	encoder->capacity = MIN(2 * slots, BLOCK_MAX_SLOTS);
	columns->codes = xreallocarray(columns->codes, encoder->capacity, sizeof(uint16_t));
	columns->times_low = xreallocarray(columns->times_low, encoder->capacity, 1);
	columns->times_high = xreallocarray(columns->times_high, encoder->capacity, 1);
	columns->extras = xreallocarray(columns->extras, encoder->capacity, XTRACE_SLOT_SIZE);
}

static inline void add_extra(struct encoder *encoder, const void *data, size_t size)
{
	memcpy(encoder->columns.extras + encoder->header.extras_size, data, size);
	encoder->header.extras_size += size;
}

/* Its tag, and above that its frame. */
static inline uint64_t word_of(const struct xtrace_record *record)
{
	uint64_t word;

	memcpy(&word, record, sizeof(word));
	return word;
}

static inline unsigned int place_of(uint64_t shape)
{
	return shape * GOLDEN_RATIO >> (64 - SHAPE_BITS);
}

/*
 * The recorder spends its time here: calls of a known shape, close behind one another.
 * Returns the first record that is anything else.
 */
static __attribute__((noinline)) const struct xtrace_record *add_usual(
	struct encoder *encoder, const struct xtrace_record *record, const void *end)
{
	const struct columns columns = encoder->columns;
	uint64_t time = encoder->state.time, frame = encoder->state.frame, calls = 0;
	size_t at = encoder->header.nr_records;

	for (; (const void *)record < end; record++, at++) {
		uint64_t step = record->time - time, word = word_of(record), shape = word - frame;
		size_t place = place_of(shape);

		if (encoder->state.shapes[place] != shape || step >= TIME_IN_EXTRAS)
			break;
		time = record->time;
		frame = word & FRAME_MASK;
		calls += (uint32_t)word <= XTRACE_ID_MASK;
		columns.codes[at] = place;
		columns.times_low[at] = step;
		columns.times_high[at] = step >> 8;
	}
	encoder->state.time = time;
	encoder->state.frame = frame;
	encoder->header.nr_records = at;
	encoder->calls += calls;
	return record;
}

static unsigned int add_call(struct encoder *encoder, const struct xtrace_record *record)
{
	uint64_t shape = word_of(record) - encoder->state.frame;
	unsigned int place = place_of(shape);

	encoder->state.frame = word_of(record) & FRAME_MASK;
	encoder->calls += record_kind(record) == XTRACE_KIND_ENTRY;
	if (encoder->state.shapes[place] == shape)
		return place;
	encoder->state.shapes[place] = shape;
	encoder->names(encoder->context, record->tag & XTRACE_ID_MASK);
	add_extra(encoder, &shape, sizeof(shape));
	return CODE_NEW_SHAPE | place;
}

static unsigned int add_sized(struct encoder *encoder, const struct xtrace_record *record)
{
	unsigned int kind = record_kind(record);

	if (kind == XTRACE_KIND_OFF)
		encoder->header.flags |= BLOCK_HAS_OFF;
	/* Of the functions that are turned off, only those dropped for the budget are news. */
	if (kind == XTRACE_KIND_TRIGGER ||
	    (kind == XTRACE_KIND_OFF && record_detail(record) == XTRACE_OFF_BUDGET))
		encoder->names(encoder->context, record->value);
	add_extra(encoder, record, offsetof(struct xtrace_record, time));
	add_extra(encoder, record + 1, (size_t)payload_slots(record) * XTRACE_SLOT_SIZE);
	return CODE_SIZED;
}

static void add_any(struct encoder *encoder, const struct xtrace_record *record)
{
	size_t at = encoder->header.nr_records++;
	uint64_t step = record->time - encoder->state.time;

	encoder->columns.codes[at] = record_kind(record) < XTRACE_KIND_SIZED ?
					     add_call(encoder, record) :
					     add_sized(encoder, record);
	if (step >= TIME_IN_EXTRAS) {
		add_extra(encoder, &step, sizeof(step));
		step = TIME_IN_EXTRAS;
	}
	encoder->state.time = record->time;
	encoder->columns.times_low[at] = step;
	encoder->columns.times_high[at] = step >> 8;
}

bool encoder_add(struct encoder *encoder, const struct xtrace_chunk *chunk)
{
	const struct xtrace_record *record = chunk->records, *end;

	if (!chunk_size_is_sound(chunk))
		return false;
	end = chunk_end(chunk);
	if (!encoder->nr_slots) {
		encoder->header.cpu = chunk->cpu;
		encoder->header.first_time = chunk_time(chunk);
	}
	encoder->nr_slots += chunk->size / XTRACE_SLOT_SIZE;
	make_room(encoder, encoder->nr_slots);
	add_extra(encoder, chunk, sizeof(*chunk));
	while ((record = add_usual(encoder, record, end)) < end) {
		if (payload_slots(record) >= (size_t)(end - record))
			return false;
		add_any(encoder, record);
		record += 1 + payload_slots(record);
	}
	encoder->header.last_time = MAX(encoder->state.time, chunk->time);
	encoder->header.lost = chunk->lost;
	return true;
}

size_t encoder_finish(struct encoder *encoder, ZSTD_CCtx *zstd, void *out)
{
	struct block_header *header = &encoder->header;
	const struct {
		const void *data;
		size_t size;
		int level;
	} columns[NR_BLOCK_COLUMNS] = {
		{ encoder->columns.codes, header->nr_records * sizeof(uint16_t), CODES_LEVEL },
		{ encoder->columns.times_low, header->nr_records, LOW_LEVEL },
		{ encoder->columns.times_high, header->nr_records, HIGH_LEVEL },
		{ encoder->columns.extras, header->extras_size, EXTRAS_LEVEL },
	};
	size_t size = sizeof(*header);

	for (int i = 0; i < NR_BLOCK_COLUMNS; i++) {
		size_t stored = ZSTD_compressCCtx(zstd, (char *)out + size, SECTION_MAX_SIZE - size,
						  columns[i].data, columns[i].size,
						  columns[i].level);

		if (ZSTD_isError(stored))
			die("cannot compress the recording: %s", ZSTD_getErrorName(stored));
		header->stored_size[i] = stored;
		size += stored;
	}
	memcpy(out, header, sizeof(*header));
	*header = (struct block_header){};
	memset(&encoder->state, 0, sizeof(encoder->state));
	encoder->nr_slots = 0;
	return size;
}

void encoder_free(struct encoder *encoder)
{
	free(encoder->columns.codes);
	free(encoder->columns.times_low);
	free(encoder->columns.times_high);
	free(encoder->columns.extras);
}
