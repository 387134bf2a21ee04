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
#include "engine/bpf/packer.h"

#include <string.h>

#include "base/memory.h"

/* A call's record, and what must be in the same chunk. */
#define MAX_GROUP_SLOTS                                                        \
	(9 + (XTRACE_MAX_WORDS + XTRACE_MAX_VALUES + XTRACE_MAX_CALLERS) / 2 + \
	 (XTRACE_MAX_STRINGS + XTRACE_MAX_TEXTS) * (1 + XTRACE_STRING_MAX / XTRACE_SLOT_SIZE))

/* Writers get room back this often, in bytes, however slow the sink is. */
#define RELEASE_SIZE XTRACE_CHUNK_SIZE

void packer_init(struct packer *packer, struct packer_source *source, struct ring *ring,
		 unsigned int cpu)
{
	*packer = (struct packer){ .source = source, .ring = ring };
	chunk_begin(&packer->buffer, &(struct xtrace_chunk){ .cpu = cpu });
}

void packer_flush(struct packer *packer, struct engine_sink *sink)
{
	struct xtrace_chunk *chunk = &packer->buffer.chunk;

	if (chunk->size > sizeof(*chunk)) {
		chunk->time = chunk->records[0].time;
		sink->chunk(sink, chunk);
		chunk->sequence++;
		chunk->size = sizeof(*chunk);
	}
	chunk->task = packer->task;
}

static void make_room(struct packer *packer, struct engine_sink *sink)
{
	if (packer->buffer.chunk.size > XTRACE_CHUNK_SIZE - MAX_GROUP_SLOTS * XTRACE_SLOT_SIZE)
		packer_flush(packer, sink);
}

static void add_call(struct packer *packer, uint32_t tag, uint32_t frame, uint64_t time)
{
	struct xtrace_chunk *chunk = &packer->buffer.chunk;

	*(struct xtrace_record *)(packer->buffer.bytes + chunk->size) =
		(struct xtrace_record){ tag, frame, time };
	chunk->size += XTRACE_SLOT_SIZE;
}

static void abandon_innermost(struct packer *packer, uint64_t time, struct engine_sink *sink)
{
	uint32_t at = --packer->nr_open;

	add_call(packer, XTRACE_KIND_ABANDON << XTRACE_KIND_SHIFT | packer->open[at].id,
		 packer->open[at].frame, time);
	make_room(packer, sink);
}

static void abandon_all(struct packer *packer, uint64_t time, struct engine_sink *sink)
{
	while (packer->nr_open)
		abandon_innermost(packer, time, sink);
}

static void track_interrupt_call(struct packer *packer, const struct xtrace_record *record,
				 struct engine_sink *sink)
{
	uint32_t id = record->tag & XTRACE_ID_MASK, at = packer->nr_open;
	bool begins = record_kind(record) == XTRACE_KIND_ENTRY;

	/* With FRAME_JUMPED, it finds none: the call that has its frame is still under way. */
	while (at && (packer->open[at - 1].id != id || packer->open[at - 1].frame != record->value))
		at--;
	if (at) {
		while (packer->nr_open > at - begins)
			abandon_innermost(packer, record->time, sink);
		packer->nr_open = at - 1;
	}
	if (begins && packer->nr_open < MAX_INTERRUPT_CALLS)
		packer->open[packer->nr_open++] =
			(typeof(*packer->open)){ id, record->value & ~FRAME_JUMPED, packer->level };
}

static void take_call(struct packer *packer, const struct xtrace_record *record,
		      struct engine_sink *sink)
{
	uint32_t id = record->tag & XTRACE_ID_MASK, frame = record->value & ~FRAME_JUMPED;
	const struct packer_source *source = packer->source;

	make_room(packer, sink);
	if (record->value - packer->stack >= source->stack_size)
		track_interrupt_call(packer, record, sink);
	else if (packer->nr_open)
		abandon_all(packer, record->time, sink);

	if (record->value & FRAME_JUMPED)
		add_call(packer, XTRACE_KIND_JUMPED << XTRACE_KIND_SHIFT | id, frame, record->time);
	else if (source->kprobe_cost && record_kind(record) == XTRACE_KIND_EXIT &&
		 source->kprobed[id])
		add_call(packer, XTRACE_KIND_COST << XTRACE_KIND_SHIFT, source->kprobe_cost,
			 record->time);
	add_call(packer, record->tag, frame, record->time);
	packer->call_time = record->time;
}

static void copy(struct packer *packer, const struct xtrace_record *record, unsigned int detail,
		 uint32_t value)
{
	chunk_add_sized(&packer->buffer, record->time, record_kind(record), detail, value,
			record + 1, payload_slots(record) * sizeof(*record));
}

/* These have no time of their own. */
static void take_capture(struct packer *packer, const struct xtrace_record *record)
{
	unsigned int kind = record_kind(record), detail = record_detail(record);
	uint32_t value = record->value;
	size_t size = detail * sizeof(uint64_t);

	if (kind == XTRACE_KIND_STRING) {
		if (detail & STRING_UNREAD)
			return;
		detail |= value > XTRACE_STRING_MAX ? XTRACE_STRING_CUT : 0;
		size = value = MIN(value, XTRACE_STRING_MAX);
	} else if (kind == XTRACE_KIND_STACK) {
		size = value * sizeof(uint64_t);
	}
	chunk_add_sized(&packer->buffer, packer->call_time, kind, detail, value, record + 1, size);
}

static void take_task(struct packer *packer, const struct xtrace_record *record)
{
	copy(packer, record, record_detail(record), 0);
	memcpy(&packer->task, record + 1, sizeof(packer->task));
	if (record_detail(record) == XTRACE_TASK_RENAMED)
		return;
	packer->run_start = record->time;
	packer->stack = record->value;
	packer->nr_open = 0;
}

static void take_leave(struct packer *packer, const struct xtrace_record *record,
		       struct engine_sink *sink)
{
	unsigned int reason = record_detail(record) & ~LEAVE_PARKED;
	struct packer_source *source = packer->source;

	abandon_all(packer, record->time, sink);
	if (reason == record_detail(record) || reason == XTRACE_LEAVE_DEAD ||
	    !source->exits_missed(source, packer->run_start, record->time))
		copy(packer, record, reason, 0);
	packer->task = (struct xtrace_task){};
}

static void take_reopening(struct packer *packer, const struct xtrace_record *record,
			   struct engine_sink *sink)
{
	packer->task = (struct xtrace_task){};
	packer->nr_open = 0;
	packer_flush(packer, sink);
	memcpy(&packer->buffer.chunk.lost, record + 1, sizeof(packer->buffer.chunk.lost));
}

static void take_sized(struct packer *packer, const struct xtrace_record *record,
		       struct engine_sink *sink)
{
	unsigned int kind = record_kind(record);

	if (kind_is_value(kind)) {
		take_capture(packer, record);
		return;
	}
	make_room(packer, sink);
	switch (kind) {
	case XTRACE_KIND_TASK:
		take_task(packer, record);
		return;
	case XTRACE_KIND_LEAVE:
		take_leave(packer, record, sink);
		return;
	case KIND_REOPENED:
		take_reopening(packer, record, sink);
		return;
	case XTRACE_KIND_TRACEPOINT:
		packer->call_time = record->time;
		break;
	case XTRACE_KIND_IRQ_ENTER:
		packer->level++;
		break;
	case XTRACE_KIND_IRQ_EXIT:
		while (packer->nr_open && packer->open[packer->nr_open - 1].level == packer->level)
			abandon_innermost(packer, record->time, sink);
		packer->level--;
		break;
	}
	copy(packer, record, record_detail(record), record->value);
}

/* Takes records from @start up to @limit, and the rest of the last one's group. Gives the end. */
static struct xtrace_record *take_records(struct packer *packer, struct xtrace_record *record,
					  const struct xtrace_record *limit,
					  struct engine_sink *sink)
{
	for (;;) {
		uint32_t tag = __atomic_load_n(&record->tag, __ATOMIC_ACQUIRE);

		if (record < limit ? !tag : !kind_is_value(tag >> XTRACE_KIND_SHIFT))
			return record;
		if (tag >> XTRACE_KIND_SHIFT < XTRACE_KIND_SIZED) {
			take_call(packer, record++, sink);
		} else {
			take_sized(packer, record, sink);
			record += 1 + payload_slots(record);
		}
	}
}

bool packer_read(struct packer *packer, struct engine_sink *sink)
{
	struct ring *ring = packer->ring;
	uint64_t head = __atomic_load_n(&ring->head, __ATOMIC_RELAXED) & ~RING_CLOSED;
	size_t ring_size = packer->source->ring_size;

	while (ring->tail < head) {
		size_t offset = ring->tail & (ring_size - 1);
		size_t wanted = MIN(MIN(head - ring->tail, ring_size - offset), RELEASE_SIZE);
		void *start = ring->bytes + offset;
		size_t size = (void *)take_records(packer, start, start + wanted, sink) - start;

		if (!size)
			return false;
		memset(start, 0, size);
		__atomic_store_n(&ring->tail, ring->tail + size, __ATOMIC_RELEASE);
	}
	return true;
}
