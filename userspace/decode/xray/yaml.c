// SPDX-License-Identifier: GPL-2.0
/* The YAML that llvm-xray convert writes, read as a stream of libyaml's events. */
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>
#include <yaml.h>

#include "base/memory.h"
#include "decode/xray/parse.h"

/* libyaml's time grows with the square of the depth. */
#define MAX_NESTING 16

struct yaml_log {
	struct xray_strands *strands;
	int fd;
	off_t offset;
	yaml_parser_t parser;
	yaml_event_t event; /* the current one */
};

enum key {
	KEY_KIND,
	KEY_TSC,
	KEY_CPU,
	KEY_ID,
	KEY_TID,
	KEY_PID,
	KEY_NAME,
	KEY_DATA,
	KEY_ARGS
};

static const char *const record_keys[] = { "kind",    "tsc",	  "cpu",  "func-id", "thread",
					   "process", "function", "data", "args" };

static int read_input(void *context, unsigned char *buffer, size_t size, size_t *done)
{
	struct yaml_log *log = context;
	ssize_t count = pread(log->fd, buffer, size, log->offset);

	if (count < 0)
		return 0;
	log->offset += count;
	*done = count;
	return 1;
}

static void begin(struct yaml_log *log)
{
	if (!yaml_parser_initialize(&log->parser))
		die("out of memory");
	yaml_parser_set_input(&log->parser, read_input, log);
}

static void end(struct yaml_log *log)
{
	yaml_event_delete(&log->event);
	yaml_parser_delete(&log->parser);
}

static bool is(const struct yaml_log *log, yaml_event_type_t type)
{
	return log->event.type == type;
}

static const char *scalar(const struct yaml_log *log)
{
	return is(log, YAML_SCALAR_EVENT) ? (const char *)log->event.data.scalar.value : "";
}

static bool next(struct yaml_log *log)
{
	const yaml_parser_t *parser = &log->parser;

	yaml_event_delete(&log->event);
	if (yaml_parser_parse(&log->parser, &log->event))
		return !is(log, YAML_NO_EVENT);
	if (log->strands && parser->error == YAML_READER_ERROR)
		source_damaged(&log->strands->source, "%s at offset %zu", parser->problem,
			       parser->problem_offset);
	else if (log->strands)
		source_damaged(&log->strands->source, "line %zu: %s", parser->problem_mark.line + 1,
			       parser->problem ?: "out of memory");
	return false;
}

static bool expected(struct yaml_log *log, const char *what)
{
	source_damaged(&log->strands->source, "line %zu: expected %s, not '%.40s'",
		       log->event.start_mark.line + 1, what, scalar(log));
	return false;
}

/* Goes to the last event of the value that the current one begins. */
static bool skip_value(struct yaml_log *log)
{
	int depth = 0;

	do {
		depth += is(log, YAML_MAPPING_START_EVENT) || is(log, YAML_SEQUENCE_START_EVENT);
		depth -= is(log, YAML_MAPPING_END_EVENT) || is(log, YAML_SEQUENCE_END_EVENT);
		if (depth > MAX_NESTING)
			return expected(log, "less nesting");
	} while (depth > 0 && next(log));
	return depth <= 0;
}

static size_t find_word(const char *word, const char *const *words, size_t count)
{
	size_t index = 0;

	while (index < count && strcmp(word, words[index]) != 0)
		index++;
	return index;
}

/* A negative number, as func-id may be, comes out in two's complement. */
static bool read_number(struct yaml_log *log, uint64_t *value)
{
	const char *text = scalar(log);
	char *rest;

	errno = 0;
	*value = strtoull(text, &rest, strncasecmp(text, "0x", 2) ? 10 : 16);
	return (isdigit((unsigned char)text[*text == '-']) && !*rest && !errno) ||
	       expected(log, "a whole number");
}

static bool read_number32(struct yaml_log *log, uint32_t *value)
{
	uint64_t wide;

	if (!read_number(log, &wide))
		return false;
	*value = wide;
	return wide == *value || (int64_t)wide == (int32_t)*value ||
	       expected(log, "a number of 32 bits");
}

static bool read_arguments(struct yaml_log *log, struct xray_record *record)
{
	uint64_t value;

	if (!is(log, YAML_SEQUENCE_START_EVENT))
		return expected(log, "a list of arguments");
	while (next(log) && !is(log, YAML_SEQUENCE_END_EVENT) && read_number(log, &value))
		xray_add_argument(record, value);
	return is(log, YAML_SEQUENCE_END_EVENT);
}

/* Strings are copied: the record outlives their events. */
static bool read_field(struct yaml_log *log, size_t key, struct xray_record *record)
{
	static const char *const kinds[] = { XRAY_YAML_KINDS };

	switch (key) {
	case KEY_KIND:
		record->kind = find_word(scalar(log), kinds, ARRAY_SIZE(kinds));
		return record->kind < ARRAY_SIZE(kinds) || expected(log, "a kind of record");
	case KEY_TSC:
		return read_number(log, &record->time);
	case KEY_CPU:
		return read_number32(log, &record->cpu);
	case KEY_ID:
		return read_number32(log, (uint32_t *)&record->id);
	case KEY_TID:
		return read_number32(log, &record->tid);
	case KEY_PID:
		return read_number32(log, &record->pid);
	case KEY_ARGS:
		return read_arguments(log, record);
	case KEY_NAME:
		free((void *)record->name);
		record->name = xstrdup(scalar(log));
		break;
	case KEY_DATA:
		free((void *)record->data);
		record->size = is(log, YAML_SCALAR_EVENT) ? log->event.data.scalar.length : 0;
		record->data = xmemdup(scalar(log), record->size + 1);
		break;
	}
	return skip_value(log);
}

/* Goes to the value of a mapping's next key, which is word number *@key of @keys, or none. */
static bool next_value(struct yaml_log *log, const char *const *keys, size_t count, size_t *key)
{
	if (!next(log) || is(log, YAML_MAPPING_END_EVENT))
		return false;
	if (!is(log, YAML_SCALAR_EVENT))
		return expected(log, "a key");
	*key = find_word(scalar(log), keys, count);
	return next(log);
}

static bool read_fields(struct yaml_log *log, struct xray_record *record)
{
	size_t key, line = log->event.start_mark.line + 1;
	unsigned int missing = 1 << KEY_KIND | 1 << KEY_TSC | 1 << KEY_ID;

	while (next_value(log, record_keys, ARRAY_SIZE(record_keys), &key)) {
		if (!read_field(log, key, record))
			return false;
		missing &= ~(1 << key);
	}
	if (!is(log, YAML_MAPPING_END_EVENT))
		return false;
	if (record->kind >= XRAY_EVENT)
		missing &= ~(1 << KEY_ID);
	if (missing)
		source_damaged(&log->strands->source, "line %zu: the record has no %s", line,
			       record_keys[__builtin_ctz(missing)]);
	else
		xray_strands_add(log->strands, record);
	return true;
}

static bool read_records(struct yaml_log *log)
{
	bool whole = true;

	if (is(log, YAML_SCALAR_EVENT) && !*scalar(log))
		return true;
	if (!is(log, YAML_SEQUENCE_START_EVENT))
		return expected(log, "a list of records");
	while (whole && next(log) && !is(log, YAML_SEQUENCE_END_EVENT)) {
		struct xray_record record = {};

		whole = is(log, YAML_MAPPING_START_EVENT) ? read_fields(log, &record) :
							    expected(log, "a record");
		free((void *)record.name);
		free((void *)record.data);
	}
	return whole && is(log, YAML_SEQUENCE_END_EVENT);
}

static bool read_header(struct yaml_log *log)
{
	static const char *const keys[] = { "cycle-frequency" };
	uint64_t *hz = &log->strands->source.recording->info.clock_hz;
	size_t key;

	if (!is(log, YAML_MAPPING_START_EVENT))
		return expected(log, "the header's fields");
	while (next_value(log, keys, ARRAY_SIZE(keys), &key))
		if (!(key == 0 ? read_number(log, hz) : skip_value(log)))
			return false;
	return is(log, YAML_MAPPING_END_EVENT);
}

enum part {
	PART_HEADER,
	PART_RECORDS,
	NR_PARTS
};

static const char *const parts[NR_PARTS] = { "header", "records" };

/* Passes the start of the stream and of the document, to that of its mapping. */
static bool enter_document(struct yaml_log *log)
{
	while (next(log) &&
	       (is(log, YAML_STREAM_START_EVENT) || is(log, YAML_DOCUMENT_START_EVENT)))
		;
	return is(log, YAML_MAPPING_START_EVENT);
}

bool xray_yaml_recognises(int fd)
{
	struct yaml_log log = { .fd = fd };
	bool recognised;

	begin(&log);
	recognised = enter_document(&log) && next(&log) &&
		     find_word(scalar(&log), parts, NR_PARTS) < NR_PARTS;
	end(&log);
	return recognised;
}

void xray_parse_yaml(struct xray_strands *strands, int fd)
{
	struct yaml_log log = { .strands = strands, .fd = fd };
	bool whole, has_records = false;
	size_t part;

	begin(&log);
	whole = enter_document(&log);
	while (whole && next_value(&log, parts, NR_PARTS, &part)) {
		has_records |= part == PART_RECORDS;
		if (part == PART_HEADER)
			whole = read_header(&log);
		else
			whole = part == PART_RECORDS ? read_records(&log) : skip_value(&log);
	}
	if (!has_records)
		source_damaged(&strands->source, "it ends before its records");
	else if (whole && next(&log) && enter_document(&log))
		source_damaged(&strands->source, "line %zu begins a second log, which was not read",
			       log.event.start_mark.line + 1);
	end(&log);
}
