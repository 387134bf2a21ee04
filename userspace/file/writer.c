// SPDX-License-Identifier: GPL-2.0
#include "file/writer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <xtrace/netlink.h>

#include "base/interrupt.h"
#include "base/memory.h"
#include "file/codec.h"
#include "file/metadata.h"

/* A reader holds a block of each CPU at once, so with many CPUs they are made smaller. */
#define SLOTS_FOR_ALL_CPUS (1U << 21)
#define LEAST_BLOCK_SLOTS (2 * XTRACE_CHUNK_SIZE / XTRACE_SLOT_SIZE)

/* Once interrupted(), so many signals in a row that find a write stuck end it. */
#define MAX_STALLS 2

#define SMALL_SELECTION 256

/* A function that some record names. */
struct named {
	uint32_t id;
	uint32_t flags; /* as the file has them */
	bool written;
};

struct writer {
	int fd;
	int error;
	uint64_t bytes;
	const struct recording *recording;
	ZSTD_CCtx *zstd;
	struct section_header *section; /* with room for any payload behind it */

	struct encoder *encoders[FILE_MAX_CPUS];
	unsigned int cpu_limit, nr_cpus;

	FILE *lines; /* of metadata, not yet written */
	char *text;
	size_t text_size;
	struct type_index *types;
	struct named *named;
	size_t nr_named;
	size_t nr_checked; /* against the recording, as of this revision: */
	uint64_t revision;
	const struct caller *last_caller; /* that has been written */
	bool is_named[XTRACE_MAX_FUNCTIONS];
};

static void write_all(struct writer *writer, const void *data, size_t size)
{
	for (int stalls = 0; size && !writer->error;) {
		ssize_t written = write(writer->fd, data, size);

		if (written < 0) {
			if (errno != EINTR || (interrupted() && ++stalls == MAX_STALLS))
				writer->error = -errno;
			continue;
		}
		stalls = 0;
		data = (const char *)data + written;
		size -= written;
		writer->bytes += written;
	}
}

static void write_section(struct writer *writer, enum section_type type, size_t size)
{
	struct section_header *header = writer->section;

	*header = (struct section_header){
		.magic = SECTION_MAGIC,
		.type = type,
		.checksum = XXH3_64bits(header + 1, size),
		.size = size,
	};
	header->header_checksum = section_header_checksum(header);
	write_all(writer, header, sizeof(*header) + size);
}

static void write_lines(struct writer *writer)
{
	size_t size;

	if (!ftell(writer->lines))
		return;
	if (fflush(writer->lines))
		die("out of memory");
	size = ZSTD_compressCCtx(writer->zstd, writer->section + 1, SECTION_MAX_SIZE, writer->text,
				 writer->text_size, 1);
	if (ZSTD_isError(size))
		die("cannot compress the recording: %s", ZSTD_getErrorName(size));
	write_section(writer, SECTION_METADATA, size);
	if (fseek(writer->lines, 0, SEEK_SET))
		die("out of memory");
}

static void name_function(void *context, uint32_t id)
{
	struct writer *writer = context;

	if (id >= XTRACE_MAX_FUNCTIONS || writer->is_named[id])
		return;
	writer->is_named[id] = true;
	ARRAY_APPEND(writer->named, writer->nr_named)->id = id;
}

static void limit_lines(struct writer *writer)
{
	if (ftell(writer->lines) > (long)METADATA_MAX_SIZE / 4)
		write_lines(writer);
}

static void print_callers(struct writer *writer)
{
	const struct caller *caller = writer->last_caller ? writer->last_caller->hh.next :
							    writer->recording->callers;

	for (; caller; caller = caller->hh.next) {
		metadata_print_caller(writer->lines, caller);
		writer->last_caller = caller;
		limit_lines(writer);
	}
}

static void write_functions(struct writer *writer)
{
	print_callers(writer);
	if (writer->revision != writer->recording->revision)
		writer->nr_checked = 0;
	writer->revision = writer->recording->revision;

	while (writer->nr_checked < writer->nr_named) {
		struct named *named = &writer->named[writer->nr_checked++];
		const struct recorded_function *function = recording_function(writer->recording,
									      named->id);

		if (!function || (named->written && named->flags == function->flags))
			continue;
		named->written = true;
		named->flags = function->flags;
		metadata_print_function(writer->lines, "function", function, &writer->types);
		limit_lines(writer);
	}
	write_lines(writer);
}

static void write_block(struct writer *writer, struct encoder *encoder)
{
	if (writer->error || !encoder || !encoder->nr_slots)
		return;
	write_functions(writer);
	write_section(writer, SECTION_BLOCK,
		      encoder_finish(encoder, writer->zstd, writer->section + 1));
}

struct writer *writer_open(int fd, const struct recording *recording)
{
	const struct file_header header = { FILE_MAGIC, FILE_VERSION, ~FILE_VERSION };
	struct writer *writer = xcalloc(1, sizeof(*writer));

	writer->fd = fd;
	writer->recording = recording;
	writer->section = xmalloc(sizeof(*writer->section) + SECTION_MAX_SIZE);
	writer->zstd = ZSTD_createCCtx();
	writer->lines = open_memstream(&writer->text, &writer->text_size);
	if (!writer->zstd || !writer->lines)
		die("out of memory");
	write_all(writer, &header, sizeof(header));
	metadata_print_recording(writer->lines, recording, false);
	for (size_t i = 0; i < XTRACE_MAX_TRACEPOINTS && recording->tracepoints[i]; i++) {
		metadata_print_function(writer->lines, "tracepoint", recording->tracepoints[i],
					&writer->types);
		limit_lines(writer);
	}
	for (const struct interrupt_name *named = recording->interrupts; named;
	     named = named->hh.next) {
		metadata_print_interrupt(writer->lines, named);
		limit_lines(writer);
	}
	write_lines(writer);
	return writer;
}

static struct encoder *encoder_of(struct writer *writer, unsigned int cpu)
{
	if (!writer->encoders[cpu]) {
		writer->encoders[cpu] = xcalloc(1, sizeof(struct encoder));
		writer->encoders[cpu]->names = name_function;
		writer->encoders[cpu]->context = writer;
		writer->cpu_limit = MAX(writer->cpu_limit, cpu + 1);
		writer->nr_cpus++;
	}
	return writer->encoders[cpu];
}

int writer_add_chunk(struct writer *writer, const struct xtrace_chunk *chunk)
{
	struct encoder *encoder;
	size_t most;

	if (!writer->error && chunk->cpu >= FILE_MAX_CPUS)
		writer->error = -ERANGE;
	if (writer->error)
		return writer->error;
	encoder = encoder_of(writer, chunk->cpu);
	most = MIN(MAX(SLOTS_FOR_ALL_CPUS / writer->nr_cpus, LEAST_BLOCK_SLOTS), BLOCK_MAX_SLOTS);
	if (encoder->nr_slots + chunk->size / XTRACE_SLOT_SIZE > most)
		write_block(writer, encoder);
	if (!writer->error && !encoder_add(encoder, chunk))
		writer->error = -EBADMSG;
	return writer->error;
}

int writer_flush(struct writer *writer)
{
	for (unsigned int cpu = 0; cpu < writer->cpu_limit; cpu++)
		write_block(writer, writer->encoders[cpu]);
	write_functions(writer);
	return writer->error;
}

uint64_t writer_bytes(const struct writer *writer)
{
	return writer->bytes;
}

uint64_t writer_calls(const struct writer *writer)
{
	uint64_t calls = 0;

	for (unsigned int cpu = 0; cpu < writer->cpu_limit; cpu++)
		calls += writer->encoders[cpu] ? writer->encoders[cpu]->calls : 0;
	return calls;
}

/* So that asking for a function which was traced but never called is no error. */
static void name_small_selection(struct writer *writer)
{
	const struct recording *recording = writer->recording;
	size_t count = 0;

	for (uint32_t id = 0; id < recording->nr_ids; id++)
		count += !!recording->functions[id];
	for (uint32_t id = 0; count <= SMALL_SELECTION && id < recording->nr_ids; id++)
		if (recording->functions[id])
			name_function(writer, id);
}

int writer_close(struct writer *writer)
{
	int error;

	name_small_selection(writer);
	writer_flush(writer);
	metadata_print_recording(writer->lines, writer->recording, true);
	write_lines(writer);
	error = writer->error;

	for (unsigned int cpu = 0; cpu < writer->cpu_limit; cpu++) {
		if (writer->encoders[cpu])
			encoder_free(writer->encoders[cpu]);
		free(writer->encoders[cpu]);
	}
	fclose(writer->lines);
	type_index_free(writer->types);
	ZSTD_freeCCtx(writer->zstd);
	free(writer->text);
	free(writer->named);
	free(writer->section);
	free(writer);
	return error;
}
