// SPDX-License-Identifier: GPL-2.0
#include "decode/program/thread.h"

#include "base/memory.h"
#include "decode/program/records.h"
#include "file/builder.h"

/* A log's LEAVE only says that its thread logs no more. */
static void move_to(struct program_thread *thread, const struct xtrace_record *record)
{
	struct source *source = thread->log->source;

	if (record == chunk_end(thread->chunk)) {
		thread->chunk = source->ops->next_chunk(source, thread->cursor);
		record = thread->chunk ? thread->chunk->records : NULL;
	}
	thread->next = record && record_kind(record) != XTRACE_KIND_LEAVE ? record : NULL;
}

void program_thread_open(struct program_thread *thread, struct program_log *log,
			 unsigned int strand)
{
	struct source *source = log->source;
	void *cursor = source->ops->open_strand(source, strand);
	const struct xtrace_chunk *chunk = source->ops->next_chunk(source, cursor);

	*thread = (struct program_thread){ .log = log,
					   .pid = chunk->task.pid,
					   .tid = chunk->task.tid,
					   .chunk = chunk,
					   .cursor = cursor };
	move_to(thread, chunk->records);
}

void program_thread_close(struct program_thread *thread)
{
	thread->log->source->ops->close_strand(thread->log->source, thread->cursor);
	free(thread->calls);
}

size_t program_thread_slots(const struct program_thread *thread)
{
	const struct xtrace_record *after = thread->next + 1 + payload_slots(thread->next);

	if (after < chunk_end(thread->chunk) && kind_is_value(record_kind(after)))
		after += 1 + payload_slots(after);
	return after - thread->next;
}

struct xtrace_record program_thread_record(const struct program_thread *thread)
{
	struct xtrace_record record = *thread->next;
	uint32_t id = record.tag & XTRACE_ID_MASK;

	if (record_kind(&record) < XTRACE_KIND_SIZED) {
		record.tag = record.tag - id + thread->log->numbers[id];
		record.value |= PROGRAM_FRAME;
	}
	return record;
}

void program_thread_step(struct program_thread *thread, bool placed)
{
	const struct xtrace_record record = program_thread_record(thread);

	if (record_kind(&record) == XTRACE_KIND_ENTRY) {
		if (thread->depth == thread->room)
			(void)ARRAY_APPEND(thread->calls, thread->room);
		thread->calls[thread->depth++] = (struct program_call){ record.tag, record.value,
									placed };
		thread->log->nr_left_out += !placed;
	} else if (record_kind(&record) < XTRACE_KIND_SIZED) {
		while (thread->depth && thread->calls[thread->depth - 1].frame <= record.value)
			thread->depth--;
	}
	move_to(thread, thread->next + program_thread_slots(thread));
}
