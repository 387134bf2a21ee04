// SPDX-License-Identifier: GPL-2.0
#include "record/dropped.h"

#include "base/format.h"
#include "base/memory.h"
#include "base/text.h"
#include "file/builder.h"

#define MOST_NAMED 8

void dropped_free(struct dropped *dropped)
{
	free(dropped->ids);
	free(dropped->told);
}

void dropped_begin_file(struct dropped *dropped)
{
	free(dropped->ids);
	*dropped = (struct dropped){ .told = dropped->told, .nr_told = dropped->nr_told };
}

void dropped_find(struct dropped *dropped, const struct xtrace_chunk *chunk, uint64_t since)
{
	const struct xtrace_record *end = chunk_end(chunk);

	if (!dropped->oldest || chunk_time(chunk) < dropped->oldest)
		dropped->oldest = chunk_time(chunk);
	for (const struct xtrace_record *record = chunk->records; record < end;
	     record += 1 + payload_slots(record))
		if (record_kind(record) == XTRACE_KIND_OFF &&
		    record_detail(record) == XTRACE_OFF_BUDGET && record->time >= since)
			*ARRAY_APPEND(dropped->ids, dropped->count) = record->value;
}

void dropped_tell(struct dropped *dropped, uint32_t id, uint64_t time)
{
	for (size_t i = 0; i < dropped->nr_told; i++)
		if (dropped->told[i].id == id)
			return;
	*ARRAY_APPEND(dropped->told, dropped->nr_told) = (struct drop){ time, id };
}

static bool was_found(const struct dropped *dropped, uint32_t id)
{
	for (size_t i = 0; i < dropped->count; i++)
		if (dropped->ids[i] == id)
			return true;
	return false;
}

static int compare_drops(const void *left, const void *right)
{
	const struct drop *a = left, *b = right;

	return (a->time > b->time) - (a->time < b->time);
}

void dropped_restore(struct dropped *dropped, uint64_t since, uint32_t strand,
		     struct engine_sink *sink)
{
	struct xtrace_chunk header = { .cpu = strand };
	union chunk_buffer buffer;

	if (!dropped->nr_told)
		return;
	since = MAX(since, dropped->oldest);
	qsort(dropped->told, dropped->nr_told, sizeof(*dropped->told), compare_drops);
	for (size_t i = 0; i < dropped->nr_told; i++) {
		if (was_found(dropped, dropped->told[i].id))
			continue;
		header.time = MAX(dropped->told[i].time, since);
		chunk_begin(&buffer, &header);
		chunk_add_sized(&buffer, header.time, XTRACE_KIND_OFF, XTRACE_OFF_BUDGET,
				dropped->told[i].id, NULL, 0);
		sink->chunk(sink, &buffer.chunk);
		header.sequence++;
	}
}

static const char *name_of(const struct recording *recording, uint32_t id)
{
	const struct recorded_function *function = recording_function(recording, id);

	return function ? function->name : "?";
}

void dropped_say(const struct dropped *dropped, const struct recording *recording)
{
	char names[MOST_NAMED * 72] = "", *end = names;

	if (!dropped->count)
		return;
	for (size_t i = 0; i < MIN(dropped->count, MOST_NAMED); i++)
		end += sprintf(end, "%s%.64s", i ? ", " : "", name_of(recording, dropped->ids[i]));
	note("--max-overhead dropped %s function%s: %s%s",
	     format_count((int64_t)dropped->count).text, plural(dropped->count), names,
	     dropped->count > MOST_NAMED ? ", ..." : "");
}

json_t *dropped_json(const struct dropped *dropped, const struct recording *recording)
{
	json_t *names = json_array();

	for (size_t i = 0; i < dropped->count; i++)
		json_array_append_new(names, json_text(name_of(recording, dropped->ids[i])));
	return names;
}
