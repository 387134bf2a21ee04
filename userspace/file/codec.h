/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Chunks to blocks and back, bit for bit.
 *
 * A call's record is its time and its "shape": kind, function, and how far its frame
 * is from the last one. Shapes recur, and in the same order, while the low bits of
 * times are noise. So each shape is replaced by a short code, and codes and times go
 * to columns of their own, where zstd finds long matches in the one and skips the other.
 */
#ifndef XTRACE_FILE_CODEC_H
#define XTRACE_FILE_CODEC_H

#include <zstd.h>

#include "file/builder.h"
#include "file/format.h"

#define FRAME_MASK 0xffffffff00000000ULL

/* What both ends keep in step. It is zero at the start of each block. */
struct codec_state {
	uint64_t time;
	uint64_t frame; /* in the high half, where a record has it */
	uint64_t shapes[NR_SHAPES];
};

struct columns {
	uint16_t *codes;
	unsigned char *times_low;
	unsigned char *times_high;
	unsigned char *extras;
};

/* Set the first two fields, and zero the rest. */
struct encoder {
	/* Hears of each function that a block names, at least once. */
	void (*names)(void *context, uint32_t id);
	void *context;

	uint64_t calls;	 /* begun in all its chunks */
	size_t nr_slots; /* in the block so far */
	size_t capacity;
	struct block_header header;
	struct columns columns;
	struct codec_state state;
};

/* The block must have room: see BLOCK_MAX_SLOTS. Returns false if @chunk is malformed. */
bool encoder_add(struct encoder *encoder, const struct xtrace_chunk *chunk);
/* Stores the block at @out, which has SECTION_MAX_SIZE, and begins the next. Returns its size. */
size_t encoder_finish(struct encoder *encoder, ZSTD_CCtx *zstd, void *out);
void encoder_free(struct encoder *encoder);

/* Starts zeroed. */
struct decoder {
	bool damaged;
	struct block_header header;
	size_t next_record, next_extra;
	void *memory;
	struct columns columns;
	struct codec_state state;
	union chunk_buffer buffer;
};

/* How much memory decoding a block takes, or 0 if its header is not sound. */
size_t block_memory(const struct block_header *header, size_t size);

void decoder_load(struct decoder *decoder, const void *block, size_t size);
/* NULL at the block's end, or once it has proved to be damaged. */
const struct xtrace_chunk *decoder_next(struct decoder *decoder);
void decoder_free(struct decoder *decoder);

/* The steps of decoder_next(). Each returns false if the block is damaged. */
bool decoder_take_header(struct decoder *decoder, struct xtrace_chunk *chunk);
/* @room is the slots that are left in its chunk. */
bool decoder_take_record(struct decoder *decoder, struct xtrace_record *record, size_t room);

static inline bool decoder_is_at_end(const struct decoder *decoder)
{
	return decoder->next_extra == decoder->header.extras_size &&
	       decoder->next_record == decoder->header.nr_records;
}

#endif
