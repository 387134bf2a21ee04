// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel skips a program that is already running on this CPU. If it skipped one
 * call's exit and then a like call's entry, what is left would pair into a call that
 * never was. So a call whose exit may have been skipped is ended here, as incomplete:
 *
 * - A program that was interrupted blocks the interrupt's calls. Those are over when
 *   the handler is, and when the task's own stack is in use again.
 * - A program that was preempted blocks the calls of the tasks that run meanwhile. If
 *   the kernel has counted a skip, such a run loses its LEAVE, and so its open calls.
 */
#include "engine/bpf/stream.h"

#include <string.h>

#include "base/memory.h"

/* A call's record, and what must be in the same chunk. */
#define MAX_GROUP_SLOTS \
	(3 + XTRACE_MAX_WORDS / 2 + XTRACE_MAX_STRINGS * (1 + XTRACE_STRING_MAX / XTRACE_SLOT_SIZE))

/* Writers get room back this often, in bytes, however slow the sink is. */
#define RELEASE_SIZE XTRACE_CHUNK_SIZE

void stream_init(struct stream *stream, struct stream_source *source, struct ring *ring,
		 unsigned int cpu)
{
	*stream = (struct stream){ .source = source, .ring = ring };
	chunk_begin(&stream->buffer, &(struct xtrace_chunk){ .cpu = cpu });
}

void stream_flush(struct stream *stream, struct engine_sink *sink)
{
	struct xtrace_chunk *chunk = &stream->buffer.chunk;

	if (chunk->size > sizeof(*chunk)) {
		chunk->time = chunk->records[0].time;
		sink->chunk(sink, chunk);
		chunk->sequence++;
		chunk->size = sizeof(*chunk);
	}
	chunk->task = stream->task;
}

static void make_room(struct stream *stream, struct engine_sink *sink)
{
	if (stream->buffer.chunk.size > XTRACE_CHUNK_SIZE - MAX_GROUP_SLOTS * XTRACE_SLOT_SIZE)
		stream_flush(stream, sink);
}

static void add_call(struct stream *stream, uint32_t tag, uint32_t frame, uint64_t time)
{
	struct xtrace_chunk *chunk = &stream->buffer.chunk;

	*(struct xtrace_record *)(stream->buffer.bytes + chunk->size) =
		(struct xtrace_record){ tag, frame, time };
	chunk->size += XTRACE_SLOT_SIZE;
}

static void abandon_innermost(struct stream *stream, uint64_t time, struct engine_sink *sink)
{
	uint32_t at = --stream->nr_open;

	add_call(stream, XTRACE_KIND_ABANDON << XTRACE_KIND_SHIFT | stream->open[at].id,
		 stream->open[at].frame, time);
	make_room(stream, sink);
}

static void abandon_all(struct stream *stream, uint64_t time, struct engine_sink *sink)
{
	while (stream->nr_open)
		abandon_innermost(stream, time, sink);
}

static void track_interrupt_call(struct stream *stream, const struct xtrace_record *record,
				 struct engine_sink *sink)
{
	uint32_t id = record->tag & XTRACE_ID_MASK, at = stream->nr_open;
	bool begins = record_kind(record) == XTRACE_KIND_ENTRY;

	/* With FRAME_JUMPED, it finds none: the call that has its frame is still under way. */
	while (at && (stream->open[at - 1].id != id || stream->open[at - 1].frame != record->value))
		at--;
	if (at) {
		while (stream->nr_open > at - begins)
			abandon_innermost(stream, record->time, sink);
		stream->nr_open = at - 1;
	}
	if (begins && stream->nr_open < MAX_INTERRUPT_CALLS)
		stream->open[stream->nr_open++] =
			(typeof(*stream->open)){ id, record->value & ~FRAME_JUMPED, stream->level };
}

static void take_call(struct stream *stream, const struct xtrace_record *record,
		      struct engine_sink *sink)
{
	uint32_t id = record->tag & XTRACE_ID_MASK, frame = record->value & ~FRAME_JUMPED;
	const struct stream_source *source = stream->source;

	make_room(stream, sink);
	if (record->value - stream->stack >= source->stack_size)
		track_interrupt_call(stream, record, sink);
	else if (stream->nr_open)
		abandon_all(stream, record->time, sink);

	if (record->value & FRAME_JUMPED)
		add_call(stream, XTRACE_KIND_JUMPED << XTRACE_KIND_SHIFT | id, frame, record->time);
	else if (source->probe_cost && record_kind(record) == XTRACE_KIND_EXIT &&
		 source->probed[id])
		add_call(stream, XTRACE_KIND_COST << XTRACE_KIND_SHIFT, source->probe_cost,
			 record->time);
	add_call(stream, record->tag, frame, record->time);
}

static void copy(struct stream *stream, const struct xtrace_record *record, unsigned int detail,
		 uint32_t value)
{
	chunk_add_sized(&stream->buffer, record->time, record_kind(record), detail, value,
			record + 1, record_slots(record) * sizeof(*record));
}

/* ARGS, RESULT and STRING have no time of their own. */
static void take_capture(struct stream *stream, const struct xtrace_record *record)
{
	unsigned int kind = record_kind(record), detail = record_detail(record);
	uint32_t value = record->value;
	size_t size = detail * sizeof(uint64_t);

	if (kind == XTRACE_KIND_STRING) {
		if (detail & STRING_UNREAD)
			return;
		detail |= value > XTRACE_STRING_MAX ? XTRACE_STRING_CUT : 0;
		size = value = MIN(value, XTRACE_STRING_MAX);
	} else {
		stream->call_time = chunk_end(&stream->buffer.chunk)[-1].time;
	}
	chunk_add_sized(&stream->buffer, stream->call_time, kind, detail, value, record + 1, size);
}

static void take_task(struct stream *stream, const struct xtrace_record *record)
{
	copy(stream, record, record_detail(record), 0);
	memcpy(&stream->task, record + 1, sizeof(stream->task));
	if (record_detail(record) == XTRACE_TASK_RENAMED)
		return;
	stream->run_start = record->time;
	stream->stack = record->value;
	stream->nr_open = 0;
}

static void take_leave(struct stream *stream, const struct xtrace_record *record,
		       struct engine_sink *sink)
{
	unsigned int reason = record_detail(record) & ~LEAVE_CROWDED;
	struct stream_source *source = stream->source;

	abandon_all(stream, record->time, sink);
	if (reason == record_detail(record) || reason == XTRACE_LEAVE_DEAD ||
	    !source->exits_missed(source, stream->run_start, record->time))
		copy(stream, record, reason, 0);
	stream->task = (struct xtrace_task){};
}

static void take_reopening(struct stream *stream, const struct xtrace_record *record,
			   struct engine_sink *sink)
{
	stream->task = (struct xtrace_task){};
	stream->nr_open = 0;
	stream_flush(stream, sink);
	memcpy(&stream->buffer.chunk.lost, record + 1, sizeof(stream->buffer.chunk.lost));
}

static void take_sized(struct stream *stream, const struct xtrace_record *record,
		       struct engine_sink *sink)
{
	unsigned int kind = record_kind(record);

	if (kind == XTRACE_KIND_ARGS || kind == XTRACE_KIND_RESULT || kind == XTRACE_KIND_STRING) {
		take_capture(stream, record);
		return;
	}
	make_room(stream, sink);
	switch (kind) {
	case XTRACE_KIND_TASK:
		take_task(stream, record);
		return;
	case XTRACE_KIND_LEAVE:
		take_leave(stream, record, sink);
		return;
	case KIND_REOPENED:
		take_reopening(stream, record, sink);
		return;
	case XTRACE_KIND_IRQ_ENTER:
		stream->level++;
		break;
	case XTRACE_KIND_IRQ_EXIT:
		while (stream->nr_open && stream->open[stream->nr_open - 1].level == stream->level)
			abandon_innermost(stream, record->time, sink);
		stream->level--;
		break;
	}
	copy(stream, record, record_detail(record), record->value);
}

static bool is_capture(uint32_t tag)
{
	return tag >> XTRACE_KIND_SHIFT >= XTRACE_KIND_ARGS &&
	       tag >> XTRACE_KIND_SHIFT <= XTRACE_KIND_STRING;
}

/* Takes records from @start up to @limit, and the rest of the last one's group. Gives the end. */
static struct xtrace_record *take_records(struct stream *stream, struct xtrace_record *record,
					  const struct xtrace_record *limit,
					  struct engine_sink *sink)
{
	for (;;) {
		uint32_t tag = __atomic_load_n(&record->tag, __ATOMIC_ACQUIRE);

		if (record < limit ? !tag : !is_capture(tag))
			return record;
		if (tag >> XTRACE_KIND_SHIFT < XTRACE_KIND_SIZED) {
			take_call(stream, record++, sink);
		} else {
			take_sized(stream, record, sink);
			record += 1 + record_slots(record);
		}
	}
}

bool stream_read(struct stream *stream, struct engine_sink *sink)
{
	struct ring *ring = stream->ring;
	uint64_t head = __atomic_load_n(&ring->head, __ATOMIC_RELAXED) & ~RING_CLOSED;
	size_t ring_size = stream->source->ring_size;

	while (ring->tail < head) {
		size_t offset = ring->tail & (ring_size - 1);
		size_t wanted = MIN(MIN(head - ring->tail, ring_size - offset), RELEASE_SIZE);
		void *start = ring->bytes + offset;
		size_t size = (void *)take_records(stream, start, start + wanted, sink) - start;

		if (!size)
			return false;
		memset(start, 0, size);
		__atomic_store_n(&ring->tail, ring->tail + size, __ATOMIC_RELEASE);
	}
	return true;
}
