// SPDX-License-Identifier: GPL-2.0
#include "file/blocks.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>
#include <xtrace/device.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "file/outline.h"

/* For a block of each CPU at once. No file of ours comes near it. */
#define MAX_BLOCK_MEMORY (512U << 20)
/* Outlines beyond this are made again by each cursor that needs them. */
#define MAX_OUTLINE_MEMORY (16U << 20)
#define BLOCKS_PER_THREAD 16

struct block {
	uint64_t offset;
	uint32_t size, nr_records;
	uint64_t first_time, last_time;
	struct outline *outline; /* or NULL */
};

struct strand {
	struct block *blocks;
	size_t nr_blocks;
	size_t memory; /* for the largest */
	uint64_t lost;
};

struct blocks {
	struct source source;
	int fd;
	struct strand cpus[FILE_MAX_CPUS];
	struct strand *strands;
	size_t block_memory;
	atomic_size_t outline_memory;
	uint64_t first_time, last_time;
	uint64_t
		damage_offset; /* of source.damage, if decoding has found that; under damage_lock */
};

struct cursor {
	const struct strand *strand;
	size_t next_block;

	bool past_outlines;
	const struct outline *outline;
	struct outline *own_outline;
	size_t next_run;

	struct decoder decoder;
};

static pthread_mutex_t damage_lock = PTHREAD_MUTEX_INITIALIZER;

static struct blocks *blocks_of(const struct source *source)
{
	return container_of(source, struct blocks, source);
}

/* Of several damaged blocks the first is named, whichever a thread has come to first. */
static void damaged_at(struct blocks *blocks, uint64_t offset)
{
	pthread_mutex_lock(&damage_lock);
	if (offset < blocks->damage_offset)
		blocks->source.damage[0] = '\0';
	if (!blocks->source.damage[0])
		blocks->damage_offset = offset;
	source_damaged(&blocks->source, "damaged at byte %" PRIu64, offset);
	pthread_mutex_unlock(&damage_lock);
}

static void load_block(const struct blocks *blocks, const struct block *block,
		       struct decoder *decoder)
{
	void *stored = xmalloc(block->size);

	if (TEMP_FAILURE_RETRY(pread(blocks->fd, stored, block->size, (off_t)block->offset)) ==
	    (ssize_t)block->size)
		decoder_load(decoder, stored, block->size);
	else
		decoder->damaged = true;
	free(stored);
}

static void *open_strand(struct source *source, unsigned int strand)
{
	struct cursor *cursor = xcalloc(1, sizeof(*cursor));

	cursor->strand = &blocks_of(source)->strands[strand];
	return cursor;
}

static const struct xtrace_chunk *next_chunk(struct source *source, void *place)
{
	struct cursor *cursor = place;
	const struct block *blocks = cursor->strand->blocks;
	const struct xtrace_chunk *chunk;

	cursor->past_outlines = true;
	while (!(chunk = decoder_next(&cursor->decoder))) {
		if (cursor->decoder.damaged)
			damaged_at(blocks_of(source), blocks[cursor->next_block - 1].offset);
		if (cursor->next_block == cursor->strand->nr_blocks)
			break;
		load_block(blocks_of(source), &blocks[cursor->next_block++], &cursor->decoder);
	}
	return chunk;
}

static struct outline *outline_block(const struct blocks *blocks, const struct block *block)
{
	struct decoder *decoder = xcalloc(1, sizeof(*decoder));
	struct outline *outline;

	load_block(blocks, block, decoder);
	outline = outline_make(decoder);
	decoder_free(decoder);
	free(decoder);
	return outline;
}

/* A damaged block has no outline, and is left to next_chunk(). */
static bool take_outline(const struct blocks *blocks, struct cursor *cursor, uint64_t clock)
{
	const struct block *block = cursor->strand->blocks + cursor->next_block;

	if (cursor->next_block == cursor->strand->nr_blocks || block->last_time >= clock)
		return false;
	outline_free(cursor->own_outline);
	cursor->own_outline = block->outline ? NULL : outline_block(blocks, block);
	cursor->outline = block->outline ?: cursor->own_outline;
	cursor->next_run = 0;
	if (!cursor->outline || cursor->outline->last_clock >= clock)
		return false;
	cursor->next_block++;
	return true;
}

static const struct chunk_run *next_outline(struct source *source, void *place, uint64_t clock)
{
	struct cursor *cursor = place;

	while (!cursor->past_outlines) {
		if (cursor->outline && cursor->next_run < cursor->outline->nr_runs)
			return &cursor->outline->runs[cursor->next_run++];
		cursor->past_outlines = !take_outline(blocks_of(source), cursor, clock);
	}
	outline_free(cursor->own_outline);
	cursor->own_outline = NULL;
	return NULL;
}

struct preparation {
	struct blocks *blocks;
	struct block **wanted;
	size_t nr_wanted;
};

static void prepare_block(void *context, size_t index)
{
	const struct preparation *preparation = context;
	struct block *block = preparation->wanted[index];
	struct blocks *blocks = preparation->blocks;

	if (blocks->outline_memory >= MAX_OUTLINE_MEMORY)
		return;
	block->outline = outline_block(blocks, block);
	if (block->outline)
		blocks->outline_memory += block->outline->memory;
}

static void prepare(struct source *source, uint64_t clock)
{
	struct preparation preparation = { blocks_of(source) };

	for (unsigned int i = 0; i < source->nr_strands; i++) {
		const struct strand *strand = &preparation.blocks->strands[i];

		for (size_t at = 0; at < strand->nr_blocks; at++)
			if (strand->blocks[at].last_time < clock && !strand->blocks[at].outline)
				*ARRAY_APPEND(preparation.wanted,
					      preparation.nr_wanted) = &strand->blocks[at];
	}
	parallel_for(preparation.nr_wanted,
		     parallel_threads(preparation.nr_wanted / BLOCKS_PER_THREAD), prepare_block,
		     &preparation);
	free(preparation.wanted);
}

static double share_before(const struct block *block, uint64_t clock)
{
	if (clock > block->last_time)
		return 1;
	if (clock <= block->first_time)
		return 0;
	return (double)(clock - block->first_time) / (double)(block->last_time - block->first_time);
}

static double records_before(const struct source *source, uint64_t clock)
{
	double records = 0;

	for (unsigned int i = 0; i < source->nr_strands; i++) {
		const struct strand *strand = &blocks_of(source)->strands[i];

		for (size_t at = 0; at < strand->nr_blocks; at++)
			records += strand->blocks[at].nr_records *
				   share_before(&strand->blocks[at], clock);
	}
	return records;
}

static void close_strand(struct source *source, void *place)
{
	struct cursor *cursor = place;

	(void)source;
	outline_free(cursor->own_outline);
	decoder_free(&cursor->decoder);
	free(cursor);
}

static void close_blocks(struct source *source)
{
	struct blocks *blocks = blocks_of(source);

	for (unsigned int cpu = 0; cpu < FILE_MAX_CPUS; cpu++) {
		for (size_t i = 0; i < blocks->cpus[cpu].nr_blocks; i++)
			outline_free(blocks->cpus[cpu].blocks[i].outline);
		free(blocks->cpus[cpu].blocks);
	}
	recording_free(source->recording);
	close(blocks->fd);
	free(blocks->strands);
	free(blocks);
}

struct source *blocks_open(int fd, struct recording *recording)
{
	static const struct source_ops ops = { open_strand, next_chunk, close_strand,
					       close_blocks };
	static const struct skipping_ops skipping = { next_outline, prepare, records_before };
	struct blocks *blocks = xcalloc(1, sizeof(*blocks));

	blocks->source.ops = &ops;
	blocks->source.skipping = &skipping;
	blocks->source.recording = recording;
	blocks->source.strands_are_independent = true;
	blocks->fd = fd;
	blocks->first_time = UINT64_MAX;
	return &blocks->source;
}

bool blocks_add(struct source *source, const struct block_header *header, uint64_t offset,
		size_t size)
{
	struct blocks *blocks = blocks_of(source);
	size_t memory = block_memory(header, size);
	struct strand *strand;

	if (!memory)
		return false;
	strand = &blocks->cpus[header->cpu];
	if (memory > strand->memory) {
		if (blocks->block_memory + memory - strand->memory > MAX_BLOCK_MEMORY)
			return false;
		blocks->block_memory += memory - strand->memory;
		strand->memory = memory;
	}
	*ARRAY_APPEND(strand->blocks,
		      strand->nr_blocks) = (struct block){ offset, size, header->nr_records,
							   header->first_time, header->last_time };
	strand->lost = header->lost;
	if (header->flags & BLOCK_HAS_OFF)
		source->strands_are_independent = false;
	blocks->first_time = MIN(blocks->first_time, header->first_time);
	blocks->last_time = MAX(blocks->last_time, header->last_time);
	return true;
}

void blocks_gather(struct source *source)
{
	struct blocks *blocks = blocks_of(source);
	struct recording *recording = source->recording;
	struct recording_info *info = &recording->info;
	uint64_t lost = 0;

	for (unsigned int cpu = 0; cpu < FILE_MAX_CPUS; cpu++) {
		if (blocks->cpus[cpu].nr_blocks)
			*ARRAY_APPEND(blocks->strands, source->nr_strands) = blocks->cpus[cpu];
		lost += blocks->cpus[cpu].lost;
	}
	if (!source->nr_strands)
		return;
	source->cursors_memory = blocks->block_memory + source->nr_strands * sizeof(struct cursor);
	recording->lost = MAX(recording->lost, lost);
	recording->stop_time = MAX(recording->stop_time, blocks->last_time);
	/* A flight recorder may have started days before the oldest chunk that it still had. */
	if (info->flags & XTRACE_RECORD_FLIGHT && blocks->first_time > info->start_time) {
		if (info->start_realtime)
			info->start_realtime += recording_time(recording, blocks->first_time);
		info->start_time = blocks->first_time;
	}
}
