// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/memory.h"
#include "file/codec.h"

#define BYTES_PER_RECORD 4 /* in the columns other than the extras */

size_t block_memory(const struct block_header *header, size_t size)
{
	uint64_t stored = sizeof(*header);

	if (size < sizeof(*header))
		return 0;
	for (int i = 0; i < NR_BLOCK_COLUMNS; i++)
		stored += header->stored_size[i];
	if (stored > size || header->cpu >= FILE_MAX_CPUS || header->nr_records > BLOCK_MAX_SLOTS ||
	    header->extras_size > BLOCK_MAX_SLOTS * XTRACE_SLOT_SIZE)
		return 0;
	return (size_t)header->nr_records * BYTES_PER_RECORD + header->extras_size;
}

void decoder_load(struct decoder *decoder, const void *block, size_t size)
{
	const struct block_header *header = block;
	const char *stored = (const char *)(header + 1);
	size_t memory = block_memory(header, size), count;
	unsigned char *starts[NR_BLOCK_COLUMNS + 1];
	ZSTD_DCtx *zstd;

	decoder->damaged = !memory;
	if (decoder->damaged)
		return;
	decoder->header = *header;
	decoder->next_record = decoder->next_extra = 0;
	memset(&decoder->state, 0, sizeof(decoder->state));
	decoder->memory = xreallocarray(decoder->memory, memory, 1);

	count = header->nr_records;
	starts[COLUMN_CODES] = decoder->memory;
	starts[COLUMN_TIMES_LOW] = starts[COLUMN_CODES] + count * sizeof(uint16_t);
	starts[COLUMN_TIMES_HIGH] = starts[COLUMN_TIMES_LOW] + count;
	starts[COLUMN_EXTRAS] = starts[COLUMN_TIMES_HIGH] + count;
	starts[NR_BLOCK_COLUMNS] = starts[COLUMN_CODES] + memory;
	decoder->columns = (struct columns){ decoder->memory, starts[COLUMN_TIMES_LOW],
					     starts[COLUMN_TIMES_HIGH], starts[COLUMN_EXTRAS] };

	zstd = ZSTD_createDCtx();
	if (!zstd)
		die("out of memory");
	for (int i = 0; i < NR_BLOCK_COLUMNS; stored += header->stored_size[i++]) {
		size_t wanted = starts[i + 1] - starts[i];

		if (ZSTD_decompressDCtx(zstd, starts[i], wanted, stored, header->stored_size[i]) !=
		    wanted)
			decoder->damaged = true;
	}
	ZSTD_freeDCtx(zstd);
}

static inline bool take_extra(struct decoder *decoder, void *data, size_t size)
{
	if (size > decoder->header.extras_size - decoder->next_extra)
		return false;
	memcpy(data, decoder->columns.extras + decoder->next_extra, size);
	decoder->next_extra += size;
	return true;
}

static inline void apply_shape(struct xtrace_record *record, uint64_t shape, uint64_t *frame)
{
	uint64_t word = shape + *frame;

	memcpy(record, &word, sizeof(word));
	*frame = word & FRAME_MASK;
}

static inline uint64_t step_at(const struct columns *columns, size_t at)
{
	return columns->times_low[at] | columns->times_high[at] << 8;
}

/* The counterpart of add_usual(). Returns where the first other record belongs. */
static struct xtrace_record *take_usual(struct decoder *decoder, struct xtrace_record *record,
					size_t room)
{
	const struct columns columns = decoder->columns;
	uint64_t time = decoder->state.time, frame = decoder->state.frame;
	size_t at = decoder->next_record, end = MIN(at + room, decoder->header.nr_records);

	for (; at < end; at++, record++) {
		unsigned int code = columns.codes[at];
		uint64_t step = step_at(&columns, at);

		if (code >= NR_SHAPES || step == TIME_IN_EXTRAS)
			break;
		apply_shape(record, decoder->state.shapes[code], &frame);
		time += step;
		record->time = time;
	}
	decoder->state.time = time;
	decoder->state.frame = frame;
	decoder->next_record = at;
	return record;
}

static bool take_call(struct decoder *decoder, unsigned int code, struct xtrace_record *record)
{
	unsigned int place = code & ~CODE_NEW_SHAPE;
	uint64_t *shapes = decoder->state.shapes;

	if (place >= NR_SHAPES ||
	    (code & CODE_NEW_SHAPE && !take_extra(decoder, &shapes[place], sizeof(*shapes))))
		return false;
	apply_shape(record, shapes[place], &decoder->state.frame);
	return record_kind(record) < XTRACE_KIND_SIZED;
}

static bool take_sized(struct decoder *decoder, struct xtrace_record *record, size_t room)
{
	return take_extra(decoder, record, offsetof(struct xtrace_record, time)) &&
	       payload_slots(record) < room &&
	       take_extra(decoder, record + 1, (size_t)payload_slots(record) * XTRACE_SLOT_SIZE);
}

bool decoder_take_record(struct decoder *decoder, struct xtrace_record *record, size_t room)
{
	size_t at = decoder->next_record++;
	unsigned int code;
	uint64_t step;

	if (at >= decoder->header.nr_records)
		return false;
	code = decoder->columns.codes[at];
	step = step_at(&decoder->columns, at);
	if (!(code == CODE_SIZED ? take_sized(decoder, record, room) :
				   take_call(decoder, code, record)))
		return false;
	if (step == TIME_IN_EXTRAS && !take_extra(decoder, &step, sizeof(step)))
		return false;
	decoder->state.time += step;
	record->time = decoder->state.time;
	return true;
}

bool decoder_take_header(struct decoder *decoder, struct xtrace_chunk *chunk)
{
	return take_extra(decoder, chunk, sizeof(*chunk)) && chunk_size_is_sound(chunk) &&
	       chunk->cpu == decoder->header.cpu;
}

static bool take_chunk(struct decoder *decoder, struct xtrace_chunk *chunk)
{
	struct xtrace_record *record = chunk->records;
	const struct xtrace_record *end;

	if (!decoder_take_header(decoder, chunk))
		return false;
	end = chunk_end(chunk);
	while ((record = take_usual(decoder, record, end - record)) < end) {
		if (!decoder_take_record(decoder, record, end - record))
			return false;
		record += 1 + payload_slots(record);
	}
	return true;
}

const struct xtrace_chunk *decoder_next(struct decoder *decoder)
{
	if (decoder->damaged || decoder_is_at_end(decoder))
		return NULL;
	decoder->damaged = !take_chunk(decoder, &decoder->buffer.chunk);
	return decoder->damaged ? NULL : &decoder->buffer.chunk;
}

void decoder_free(struct decoder *decoder)
{
	free(decoder->memory);
}
