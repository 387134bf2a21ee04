// SPDX-License-Identifier: GPL-2.0
/*
 * Opening a file walks its sections once: it checks them all, reads the metadata, and
 * notes where each CPU's blocks lie. A strand then decodes its blocks one at a time.
 */
#include "file/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <xtrace/device.h>

#include "base/memory.h"
#include "file/codec.h"
#include "file/metadata.h"

/* For a block of each CPU at once. No file of ours comes near it. */
#define MAX_BLOCK_MEMORY (512U << 20)
#define SEARCH_STEP 4096

struct block_place {
	uint64_t offset;
	size_t size;
};

struct strand {
	struct block_place *blocks;
	size_t nr_blocks;
	size_t memory; /* for the largest */
	uint64_t lost;
};

struct reader {
	struct source source;
	int fd;
	ZSTD_DCtx *zstd;
	void *payload;
	size_t payload_room;
	struct strand *strands;

	/* While opening. */
	struct strand cpus[FILE_MAX_CPUS];
	struct metadata_parser parser;
	size_t metadata_size, block_memory;
	uint64_t first_time, last_time;
};

struct cursor {
	const struct strand *strand;
	size_t next_block;
	struct decoder decoder;
};

static struct reader *reader_of(struct source *source)
{
	return container_of(source, struct reader, source);
}

/* Returns less than @size only at the end of the file, or of what can be read of it. */
static size_t read_at(struct reader *reader, uint64_t offset, void *data, size_t size)
{
	ssize_t length = TEMP_FAILURE_RETRY(pread(reader->fd, data, size, (off_t)offset));

	if (length < 0)
		source_damaged(&reader->source, "unreadable at byte %" PRIu64 " (%m)", offset);
	return MAX(length, 0);
}

static bool read_payload(struct reader *reader, uint64_t offset, size_t size)
{
	if (size >= reader->payload_room) {
		reader->payload_room = size + 1;
		reader->payload = xreallocarray(reader->payload, reader->payload_room, 1);
	}
	return read_at(reader, offset, reader->payload, size) == size;
}

static void damaged_at(struct reader *reader, uint64_t offset)
{
	source_damaged(&reader->source, "damaged at byte %" PRIu64, offset);
}

static void *open_strand(struct source *source, unsigned int strand)
{
	struct cursor *cursor = xcalloc(1, sizeof(*cursor));

	cursor->strand = &reader_of(source)->strands[strand];
	return cursor;
}

static const struct xtrace_chunk *next_chunk(struct source *source, void *place)
{
	struct reader *reader = reader_of(source);
	struct cursor *cursor = place;
	const struct block_place *blocks = cursor->strand->blocks, *block;
	const struct xtrace_chunk *chunk;

	while (!(chunk = decoder_next(&cursor->decoder))) {
		if (cursor->decoder.damaged)
			damaged_at(reader, blocks[cursor->next_block - 1].offset);
		if (cursor->next_block == cursor->strand->nr_blocks)
			break;
		block = &blocks[cursor->next_block++];
		if (read_payload(reader, block->offset, block->size))
			decoder_load(&cursor->decoder, reader->zstd, reader->payload, block->size);
		else
			cursor->decoder.damaged = true;
	}
	return chunk;
}

static void close_strand(struct source *source, void *place)
{
	struct cursor *cursor = place;

	(void)source;
	decoder_free(&cursor->decoder);
	free(cursor);
}

static void close_reader(struct source *source)
{
	struct reader *reader = reader_of(source);

	for (unsigned int cpu = 0; cpu < FILE_MAX_CPUS; cpu++)
		free(reader->cpus[cpu].blocks);
	recording_free(source->recording);
	ZSTD_freeDCtx(reader->zstd);
	close(reader->fd);
	free(reader->strands);
	free(reader->payload);
	free(reader);
}

static bool take_metadata(struct reader *reader, size_t stored)
{
	unsigned long long size = ZSTD_getFrameContentSize(reader->payload, stored);
	char *lines;
	bool sound;

	if (size > METADATA_MAX_SIZE || reader->metadata_size + size > METADATA_MAX_TOTAL)
		return false;
	reader->metadata_size += size;
	lines = xmalloc(size + 1);
	sound = ZSTD_decompressDCtx(reader->zstd, lines, size, reader->payload, stored) == size &&
		metadata_parse(&reader->parser, lines, size);
	free(lines);
	return sound;
}

static bool take_block(struct reader *reader, uint64_t offset, size_t size)
{
	const struct block_header *header = reader->payload;
	size_t memory = block_memory(header, size);
	struct strand *strand;

	if (!memory)
		return false;
	strand = &reader->cpus[header->cpu];
	if (memory > strand->memory) {
		if (reader->block_memory + memory - strand->memory > MAX_BLOCK_MEMORY)
			return false;
		reader->block_memory += memory - strand->memory;
		strand->memory = memory;
	}
	*ARRAY_APPEND(strand->blocks, strand->nr_blocks) = (struct block_place){ offset, size };
	strand->lost = header->lost;
	if (header->flags & BLOCK_HAS_OFF)
		reader->source.strands_are_independent = false;
	reader->first_time = MIN(reader->first_time, header->first_time);
	reader->last_time = MAX(reader->last_time, header->last_time);
	return true;
}

static bool checksums_match(uint64_t stored, uint64_t computed)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
	/* A fuzzer cannot forge them, but whoever crafts a file can. */
	computed = stored ?: computed;
#endif
	return stored == computed;
}

static bool take_section(struct reader *reader, const struct section_header *header,
			 uint64_t offset)
{
	if (!checksums_match(header->checksum, XXH3_64bits(reader->payload, header->size)))
		return false;
	if (header->type == SECTION_METADATA)
		return take_metadata(reader, header->size);
	if (header->type == SECTION_BLOCK)
		return take_block(reader, offset, header->size);
	return true;
}

static bool header_is_sound(const struct section_header *header)
{
	return !memcmp(header->magic, SECTION_MAGIC, sizeof(header->magic)) &&
	       checksums_match(header->header_checksum, section_header_checksum(header)) &&
	       header->size <= SECTION_MAX_SIZE;
}

/* Where the next section may begin, at or after @offset. */
static uint64_t search_section(struct reader *reader, uint64_t offset)
{
	const size_t magic_size = strlen(SECTION_MAGIC);
	char window[SEARCH_STEP];

	for (;; offset += sizeof(window) - magic_size) {
		size_t length = read_at(reader, offset, window, sizeof(window));
		const char *found = memmem(window, length, SECTION_MAGIC, magic_size);

		if (found || length < sizeof(window))
			return offset + (found ? (size_t)(found - window) : length);
	}
}

static void walk_sections(struct reader *reader)
{
	uint64_t offset = sizeof(struct file_header);
	struct section_header header;
	size_t length;

	while ((length = read_at(reader, offset, &header, sizeof(header))) == sizeof(header)) {
		if (!header_is_sound(&header)) {
			damaged_at(reader, offset);
			offset = search_section(reader, offset + 1);
			continue;
		}
		if (!read_payload(reader, offset + sizeof(header), header.size))
			break;
		if (!take_section(reader, &header, offset + sizeof(header)))
			damaged_at(reader, offset);
		offset += sizeof(header) + header.size;
	}
	if (length || !reader->parser.ended || !reader->parser.begun)
		source_damaged(&reader->source, "cut short at byte %jd",
			       (intmax_t)lseek(reader->fd, 0, SEEK_END));
}

/* Without the clock's rate no time would be right, so then there are no strands. */
static void gather_strands(struct reader *reader)
{
	struct recording *recording = reader->source.recording;
	struct recording_info *info = &recording->info;
	uint64_t lost = 0;

	for (unsigned int cpu = 0; reader->parser.begun && cpu < FILE_MAX_CPUS; cpu++) {
		if (reader->cpus[cpu].nr_blocks)
			*ARRAY_APPEND(reader->strands,
				      reader->source.nr_strands) = reader->cpus[cpu];
		lost += reader->cpus[cpu].lost;
	}
	if (!reader->source.nr_strands)
		return;
	recording->lost = MAX(recording->lost, lost);
	recording->stop_time = MAX(recording->stop_time, reader->last_time);
	/* A flight recorder may have started days before the oldest chunk that it still had. */
	if (info->flags & XTRACE_RECORD_FLIGHT && reader->first_time > info->start_time) {
		if (info->start_realtime)
			info->start_realtime += recording_time(recording, reader->first_time);
		info->start_time = reader->first_time;
	}
}

bool reader_recognises(int fd)
{
	char start[sizeof(struct file_header) + sizeof(SECTION_MAGIC) - 1];
	ssize_t length = pread(fd, start, sizeof(start), 0);

	if (length >= 0 && !memcmp(start, FILE_MAGIC, MIN((size_t)length, strlen(FILE_MAGIC))))
		return true;
	/* Its first bytes may be the damaged ones. */
	return length == sizeof(start) &&
	       !memcmp(start + sizeof(struct file_header), SECTION_MAGIC, strlen(SECTION_MAGIC));
}

bool reader_finds_end(int fd)
{
	off_t offset = sizeof(struct file_header), size = lseek(fd, 0, SEEK_END);
	struct section_header header = {};
	size_t count = 0;

	for (; offset < size; offset += (off_t)sizeof(header) + header.size, count++)
		if (pread(fd, &header, sizeof(header), offset) != sizeof(header) ||
		    !header_is_sound(&header))
			return false;
	return offset == size && count > 1 && header.type == SECTION_METADATA;
}

static bool check_version(struct reader *reader, const char *name)
{
	struct file_header header;

	if (read_at(reader, 0, &header, sizeof(header)) < sizeof(header))
		return true;
	if (memcmp(header.magic, FILE_MAGIC, sizeof(header.magic)) != 0 ||
	    header.inverse != ~header.version) {
		damaged_at(reader, 0);
	} else if (header.version != FILE_VERSION) {
		complain(
			"%s is in version %u of the format, and this xtracectl reads version %u; use a newer one",
			name, header.version, FILE_VERSION);
		return false;
	}
	return true;
}

struct source *reader_open(int fd, const char *name)
{
	static const struct source_ops ops = { open_strand, next_chunk, close_strand,
					       close_reader };
	struct reader *reader = xcalloc(1, sizeof(*reader));

	reader->source.ops = &ops;
	reader->source.recording = recording_new(&(struct recording_info){});
	reader->parser.recording = reader->source.recording;
	reader->source.strands_are_independent = true;
	reader->fd = fd;
	reader->first_time = UINT64_MAX;
	reader->zstd = ZSTD_createDCtx();
	if (!reader->zstd)
		die("out of memory");
	if (!check_version(reader, name)) {
		close_reader(&reader->source);
		return NULL;
	}
	walk_sections(reader);
	metadata_parser_free(&reader->parser);
	gather_strands(reader);
	return &reader->source;
}
