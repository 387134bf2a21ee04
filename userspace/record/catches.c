// SPDX-License-Identifier: GPL-2.0
#include "record/catches.h"

#include <string.h>

#include "base/memory.h"
#include "file/builder.h"

struct catch
{
	uint32_t id;
	struct {
		struct xtrace_caught call;
		struct xtrace_task task;
	} payload;
};

void catches_find(struct catches *catches, const struct xtrace_chunk *chunk)
{
	const struct xtrace_record *end = chunk_end(chunk);
	struct xtrace_task task = chunk->task;

	for (const struct xtrace_record *record = chunk->records; record < end;
	     record += 1 + payload_slots(record)) {
		struct catch *catch;

		if (record_kind(record) == XTRACE_KIND_TASK && RECORD_HOLDS(record, task))
			memcpy(&task, record + 1, sizeof(task));
		if (record_kind(record) != XTRACE_KIND_TRIGGER ||
		    !RECORD_HOLDS(record, struct xtrace_caught))
			continue;
		catch = ARRAY_APPEND(catches->items, catches->count);
		catch->id = record->value;
		catch->payload.task = task;
		memcpy(&catch->payload.call, record + 1, sizeof(catch->payload.call));
	}
}

/* Of two that began at one tick, the outer one ends later. */
static int earliest_first(const void *one, const void *other)
{
	const struct xtrace_caught *a = &((const struct catch *)one)->payload.call;
	const struct xtrace_caught *b = &((const struct catch *)other)->payload.call;

	if (a->start != b->start)
		return a->start < b->start ? -1 : 1;
	return (a->end < b->end) - (a->end > b->end);
}

void catches_write(struct catches *catches, uint32_t strand, struct output *output)
{
	struct xtrace_chunk header = { .cpu = strand };
	union chunk_buffer buffer;

	if (catches->count)
		qsort(catches->items, catches->count, sizeof(*catches->items), earliest_first);
	for (size_t i = 0; i < catches->count; i++, header.sequence++) {
		const struct catch *catch = &catches->items[i];

		header.time = catch->payload.call.start;
		chunk_begin(&buffer, &header);
		chunk_add_sized(&buffer, header.time, XTRACE_KIND_CAUGHT, 0, catch->id,
				&catch->payload, sizeof(catch->payload));
		output_add(output, &buffer.chunk);
	}
	free(catches->items);
	*catches = (struct catches){};
}
