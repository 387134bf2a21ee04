// SPDX-License-Identifier: GPL-2.0
/*
 * Reading spends its time here: on a task's entries and exits that fit its stack at once,
 * carry no values, and are the kernel's. Whatever needs a second look is left to stack.c, which
 * would make the same of these records, only more slowly.
 */
#include "calls/fast.h"

#include "calls/account.h"
#include "calls/stack.h"

static inline bool enter(struct calls *calls, struct task *task, const struct xtrace_record *record,
			 uint64_t now)
{
	const struct open_call *top = task->top;
	bool tail_called = false;
	struct open_call *open;

	/* An entry's tag is its function's id. */
	if (record->tag >= calls->nr_ids || !calls->functions[record->tag].of_kernel ||
	    task->depth == CALLS_MAX_DEPTH)
		return false;
	if (top && !frame_is_just_below(calls, record->value, top->frame)) {
		if (top->frame != record->value || top->jump == JUMP_NONE)
			return false;
		tail_called = true;
	}
	open = account_open(calls, task, record, now, tail_called);
	if (!calls->announces || !open->shown)
		return true;
	if (calls->foresee)
		account_announce(calls, task, open);
	else
		calls->ops->begin(calls->context, &open->call);
	return true;
}

static inline bool leave(struct calls *calls, struct task *task, const struct xtrace_record *record,
			 uint64_t now)
{
	struct open_call *open = task->top;
	unsigned int kind = record_kind(record);

	if (!open || open->call.id != (record->tag & XTRACE_ID_MASK) ||
	    open->frame != record->value || open->settled)
		return false;
	if (kind == XTRACE_KIND_EXIT || kind == XTRACE_KIND_RETURN) {
		bool tail_called = open->call.tail_called;

		/* A trigger's function always ends with a RETURN. */
		if (kind == XTRACE_KIND_RETURN)
			task_note_finished(task, &open->call, now);
		account_pop_steady(calls, task, now);
		if (tail_called || (task->top && task->top->turned_off)) {
			calls->now = now;
			stack_after_return(calls, task, tail_called);
		}
		return true;
	}
	if (kind > XTRACE_KIND_TAIL_HOOKED || calls->options->split_tail_calls)
		return false;
	open->jump = kind == XTRACE_KIND_TAIL ? JUMP_TAIL : JUMP_HOOKED;
	return true;
}

size_t fast_take(struct calls *calls)
{
	struct stream *stream = &calls->stream;
	struct stream_strand *strand = stream->current;
	const struct xtrace_record *first = strand->next, *record = first, *end = strand->end;
	const struct timebase timebase = stream->timebase;
	uint64_t limit = calls->runs_ahead ? stream->horizon - 1 : stream->limit;
	uint64_t clock = MAX(strand->clock, stream->clock);
	struct task *task = strand->data;

	if (!task || !strand->announced || strand->clock < timebase.origin)
		return 0;
	/* What follows a record may be its values, so the last of a chunk is left to stack.c. */
	for (; record + 1 < end && record_kind(record + 1) < XTRACE_KIND_SIZED &&
	       record->time <= limit;
	     record++) {
		uint64_t raised = MAX(clock, record->time),
			 now = timebase_convert(&timebase, raised);

		if (record_kind(record) == XTRACE_KIND_ENTRY ? !enter(calls, task, record, now) :
							       !leave(calls, task, record, now))
			break;
		clock = raised;
	}
	if (record == first)
		return 0;
	task->seen = calls->now = timebase_convert(&timebase, clock);
	strand->next = record;
	strand->clock = clock;
	if (!calls->runs_ahead)
		stream->clock = clock;
	return record - first;
}
