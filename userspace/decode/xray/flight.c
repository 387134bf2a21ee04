// SPDX-License-Identifier: GPL-2.0
/*
 * Flight-recorder mode: buffers, each one thread's, in whatever order the recorder's
 * ring had them. A buffer begins by naming its thread, CPU and time; function records
 * then give only the ticks since the record before.
 */
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "decode/xray/parse.h"

#define FUNCTION_SIZE 8
#define METADATA_SIZE 16
#define IS_METADATA 1

enum metadata_kind {
	NEW_BUFFER,
	END_OF_BUFFER, /* version 1, whose buffers all have one size */
	NEW_CPU,
	TSC_WRAP,
	WALL_TIME,
	CUSTOM_EVENT,
	CALL_ARGUMENT,
	BUFFER_EXTENT, /* from version 2: how many bytes of the buffer follow */
	TYPED_EVENT,
	PROCESS_ID,
};

struct buffer {
	size_t offset;
	size_t size;
	uint64_t time;
	uint32_t tid;
};

struct flight_log {
	struct xray_strands *strands;
	FILE *file;
	const struct xray_header *header;
	/* Where the next record is, and where its buffer ends. */
	size_t offset;
	size_t end;
	/* Its thread, CPU and time are the buffer's so far. A function's waits for arguments. */
	struct xray_record record;
	bool holding;
	bool has_thread;
	bool has_time;
};

/* A little-endian number at any alignment. */
static uint64_t field(const uint8_t *bytes, size_t size)
{
	uint64_t value = 0;

	memcpy(&value, bytes, size);
	return value;
}

static bool damaged(struct flight_log *log, const char *what, size_t offset)
{
	source_damaged(&log->strands->source, "%s at offset %zu", what, offset);
	return false;
}

static bool take(struct flight_log *log, void *bytes, size_t size)
{
	if (size > log->end - log->offset || fread(bytes, 1, size, log->file) != size)
		return damaged(log, "a record is cut short", log->offset);
	log->offset += size;
	return true;
}

static void move_to(struct flight_log *log, size_t offset)
{
	log->offset = offset;
	fseeko(log->file, (off_t)offset, SEEK_SET);
}

static void release(struct flight_log *log)
{
	if (log->holding)
		xray_strands_add(log->strands, &log->record);
	log->holding = false;
	log->record.nr_arguments = 0;
}

static bool read_function(struct flight_log *log, const uint8_t *raw, size_t offset)
{
	uint32_t word = field(raw, 4);

	log->record.kind = word >> 1 & 7;
	if (log->record.kind > XRAY_ENTRY_ARGUMENT)
		return damaged(log, "a function record is of an unknown kind", offset);
	log->record.id = (int32_t)(word >> 4);
	log->record.time += field(raw + 4, 4);
	log->holding = true;
	return true;
}

static bool read_event(struct flight_log *log, const uint8_t *body, size_t offset)
{
	size_t size = field(body, 4), end = log->offset + size;
	uint8_t data[XTRACE_STRING_MAX];
	struct xray_record event;

	if (size > log->end - log->offset)
		return damaged(log, "an event runs past its buffer", offset);
	if (!take(log, data, MIN(size, sizeof(data))))
		return false;
	if (log->offset != end)
		move_to(log, end);

	if (log->header->version >= 5)
		log->record.time += (int32_t)field(body + 4, 4);
	event = log->record;
	event.kind = XRAY_EVENT;
	event.data = data;
	event.size = size;
	if (log->header->version < 5)
		event.time = field(body + 4, 8);
	xray_strands_add(log->strands, &event);
	return true;
}

/* Returns false where the rest of the buffer is not to be read. */
static bool read_record(struct flight_log *log)
{
	struct xray_record *record = &log->record;
	uint8_t raw[METADATA_SIZE], *body = raw + 1;
	size_t offset = log->offset;
	unsigned int kind;

	if (!take(log, raw, FUNCTION_SIZE) ||
	    (raw[0] & IS_METADATA &&
	     !take(log, raw + FUNCTION_SIZE, METADATA_SIZE - FUNCTION_SIZE)))
		return false;
	kind = raw[0] >> 1;
	if (raw[0] & IS_METADATA && kind == CALL_ARGUMENT) {
		if (log->holding && xray_is_entry(record))
			xray_add_argument(record, field(body, 8));
		else
			damaged(log, "an argument record follows no function's entry", offset);
		return true;
	}

	release(log);
	if (!(raw[0] & IS_METADATA) || kind == CUSTOM_EVENT || kind == TYPED_EVENT) {
		if (!log->has_thread || !log->has_time)
			return damaged(log, "a record precedes its buffer's thread or time",
				       offset);
		return raw[0] & IS_METADATA ? read_event(log, body, offset) :
					      read_function(log, raw, offset);
	}
	switch (kind) {
	case NEW_BUFFER:
		record->tid = field(body, 4);
		log->has_thread = true;
		return true;
	case PROCESS_ID:
		record->pid = field(body, 4);
		return true;
	case NEW_CPU:
		record->cpu = field(body, 2);
		record->time = field(body + 2, 8);
		log->has_time = true;
		return true;
	case TSC_WRAP:
		record->time = field(body, 8);
		return true;
	case WALL_TIME:
		return true;
	case END_OF_BUFFER:
		return false;
	default:
		return damaged(log, "a metadata record is of an unknown kind", offset);
	}
}

/* With @only_start, reads just enough to know when the buffer began. */
static void read_buffer(struct flight_log *log, const struct buffer *buffer, bool only_start)
{
	move_to(log, buffer->offset);
	log->end = buffer->offset + buffer->size;
	log->record = (struct xray_record){};
	log->has_thread = log->has_time = false;
	while (log->offset < log->end && !(only_start && log->has_time) && read_record(log))
		;
	release(log);
}

/* Finds the buffer that begins at @offset. */
static bool find_buffer(struct flight_log *log, size_t offset, size_t file_size,
			struct buffer *buffer)
{
	uint8_t extent[METADATA_SIZE];

	move_to(log, offset);
	log->end = file_size;
	if (log->header->version == 1) {
		buffer->size = log->header->buffer_size;
		if (buffer->size < METADATA_SIZE)
			return damaged(log, "the header gives no size for the buffer", offset);
	} else {
		if (!take(log, extent, sizeof(extent)))
			return false;
		if (extent[0] != (BUFFER_EXTENT << 1 | IS_METADATA))
			return damaged(log, "a buffer does not begin with its size", offset);
		buffer->size = field(extent + 1, 8);
	}
	buffer->offset = log->offset;
	if (buffer->size > file_size - buffer->offset) {
		damaged(log, "it is cut short in the buffer", offset);
		buffer->size = file_size - buffer->offset;
	}
	read_buffer(log, buffer, true);
	buffer->time = log->record.time;
	buffer->tid = log->record.tid;
	return true;
}

static int compare_buffers(const void *one, const void *other)
{
	const struct buffer *a = one, *b = other;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	if (a->tid != b->tid)
		return a->tid < b->tid ? -1 : 1;
	return (a->offset > b->offset) - (a->offset < b->offset);
}

/* For each thread that still holds a buffer when the log is written, another may be in it twice. */
static bool is_repeat(const struct buffer *buffer, const struct buffer *before)
{
	return buffer->time == before->time && buffer->tid == before->tid &&
	       buffer->size == before->size;
}

void xray_parse_flight(struct xray_strands *strands, FILE *file, const struct xray_header *header)
{
	struct flight_log log = { .strands = strands, .file = file, .header = header };
	struct buffer buffer, *buffers = NULL;
	struct stat status = {};
	size_t count = 0;

	fstat(fileno(file), &status);
	for (size_t offset = sizeof(*header);
	     offset < (size_t)status.st_size && find_buffer(&log, offset, status.st_size, &buffer);
	     offset = buffer.offset + buffer.size)
		*ARRAY_APPEND(buffers, count) = buffer;

	if (count)
		qsort(buffers, count, sizeof(*buffers), compare_buffers);
	for (size_t i = 0; i < count; i++)
		if (!i || !is_repeat(&buffers[i], &buffers[i - 1]))
			read_buffer(&log, &buffers[i], false);
	free(buffers);
}
