// SPDX-License-Identifier: GPL-2.0
/* Opening a file walks its sections once: it checks them all, reads the metadata, and lists the blocks. */
#include "file/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>

#include "base/memory.h"
#include "base/parallel.h"
#include "file/blocks.h"
#include "file/metadata.h"

#define SEARCH_STEP 4096
#define SECTIONS_AT_ONCE 1024
#define SECTIONS_PER_THREAD 16

struct section {
	uint64_t offset;
	struct section_header header;

	/* What check_section() finds. */
	int error; /* an errno */
	bool whole, sound;
	struct block_header block;
};

struct reader {
	struct source *source;
	int fd;
	struct metadata_parser parser;
	size_t metadata_size;
	struct section *waiting; /* to be checked */
	size_t nr_waiting;
	bool cut_short;
};

static void unreadable_at(struct reader *reader, uint64_t offset, int error)
{
	source_damaged(reader->source, "unreadable at byte %" PRIu64 " (%s)", offset,
		       strerror(error));
}

static void damaged_at(struct reader *reader, uint64_t offset)
{
	source_damaged(reader->source, "damaged at byte %" PRIu64, offset);
}

/* Returns less than @size only at the end of the file, or of what can be read of it. */
static size_t read_at(struct reader *reader, uint64_t offset, void *data, size_t size)
{
	ssize_t length = TEMP_FAILURE_RETRY(pread(reader->fd, data, size, (off_t)offset));

	if (length < 0)
		unreadable_at(reader, offset, errno);
	return MAX(length, 0);
}

static uint64_t payload_offset(const struct section *section)
{
	return section->offset + sizeof(section->header);
}

static bool parse_metadata(struct reader *reader, const void *payload, size_t stored)
{
	unsigned long long size = ZSTD_getFrameContentSize(payload, stored);
	char *lines;
	bool sound;

	if (size > METADATA_MAX_SIZE || reader->metadata_size + size > METADATA_MAX_TOTAL)
		return false;
	reader->metadata_size += size;
	lines = xmalloc(size + 1);
	sound = ZSTD_decompress(lines, size, payload, stored) == size &&
		metadata_parse(&reader->parser, lines, size);
	free(lines);
	return sound;
}

static bool take_metadata(struct reader *reader, const struct section *section)
{
	size_t size = section->header.size;
	void *payload = xmalloc(size + 1);
	bool sound = read_at(reader, payload_offset(section), payload, size) == size &&
		     parse_metadata(reader, payload, size);

	free(payload);
	return sound;
}

static bool checksums_match(uint64_t stored, uint64_t computed)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
	/* A fuzzer cannot forge them, but whoever crafts a file can. */
	computed = stored ?: computed;
#endif
	return stored == computed;
}

/* On any thread. */
static void check_section(void *context, size_t index)
{
	const struct reader *reader = context;
	struct section *section = &reader->waiting[index];
	size_t size = section->header.size;
	void *payload = xmalloc(size + 1);
	ssize_t length = TEMP_FAILURE_RETRY(
		pread(reader->fd, payload, size, (off_t)payload_offset(section)));

	section->error = length < 0 ? errno : 0;
	section->whole = length == (ssize_t)size;
	section->sound = section->whole &&
			 checksums_match(section->header.checksum, XXH3_64bits(payload, size));
	if (section->sound)
		memcpy(&section->block, payload, MIN(size, sizeof(section->block)));
	free(payload);
}

static bool take_section(struct reader *reader, const struct section *section)
{
	if (section->header.type == SECTION_METADATA)
		return take_metadata(reader, section);
	if (section->header.type == SECTION_BLOCK)
		return blocks_add(reader->source, &section->block, payload_offset(section),
				  section->header.size);
	return true;
}

static void take_waiting(struct reader *reader)
{
	parallel_for(reader->nr_waiting, parallel_threads(reader->nr_waiting / SECTIONS_PER_THREAD),
		     check_section, reader);
	for (size_t i = 0; i < reader->nr_waiting && !reader->cut_short; i++) {
		const struct section *section = &reader->waiting[i];

		if (section->error)
			unreadable_at(reader, payload_offset(section), section->error);
		if (!section->whole)
			reader->cut_short = true;
		else if (!section->sound || !take_section(reader, section))
			damaged_at(reader, section->offset);
	}
	reader->nr_waiting = 0;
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

	reader->waiting = xreallocarray(NULL, SECTIONS_AT_ONCE, sizeof(*reader->waiting));
	while ((length = read_at(reader, offset, &header, sizeof(header))) == sizeof(header)) {
		bool sound = header_is_sound(&header);

		if (!sound || reader->nr_waiting == SECTIONS_AT_ONCE)
			take_waiting(reader);
		if (sound) {
			reader->waiting[reader->nr_waiting++] = (struct section){ offset, header };
			offset += sizeof(header) + header.size;
		} else {
			damaged_at(reader, offset);
			offset = search_section(reader, offset + 1);
		}
	}
	take_waiting(reader);
	free(reader->waiting);
	if (length || reader->cut_short || !reader->parser.ended || !reader->parser.begun)
		source_damaged(reader->source, "cut short at byte %jd",
			       (intmax_t)lseek(reader->fd, 0, SEEK_END));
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
	struct recording *recording = recording_new(&(struct recording_info){});
	struct reader reader = { blocks_open(fd, recording), fd, { .recording = recording } };

	if (!check_version(&reader, name)) {
		reader.source->ops->close(reader.source);
		return NULL;
	}
	walk_sections(&reader);
	/* Without the clock's rate no time would be right, so then there are no strands. */
	if (reader.parser.begun)
		blocks_gather(reader.source);
	metadata_parser_free(&reader.parser);
	return reader.source;
}
