// SPDX-License-Identifier: GPL-2.0
#include "calls/scheduler.h"

#include <string.h>
#include <xtrace/device.h>

#include "file/format.h"

size_t turn_path(const struct turn *turn, bool in_interrupt, uint64_t since,
		 const struct recorded_function **functions, size_t most)
{
	size_t count = 0;

	for (const struct open_call *open = turn->top; open && count < most; open = open->below)
		if (open->call.in_interrupt == in_interrupt && open->call.start <= since &&
		    turn->calls->functions[open->call.id].shown)
			functions[count++] = open->call.function;
	return count;
}

bool turn_is_in_gap(const struct turn *turn)
{
	return stream_is_in_gap(&turn->calls->stream);
}

uint64_t turn_told_since(const struct turn *turn)
{
	const struct calls *calls = turn->calls;
	uint32_t flags = calls->recording->info.flags;

	if (!(flags & XTRACE_RECORD_SCHEDULER) || flags & XTRACE_RECORD_SOME_CPUS ||
	    turn_is_in_gap(turn))
		return UINT64_MAX;
	return MAX(calls->last_gap, calls->options->from);
}

static void tell(const struct calls *calls, struct turn *turn, const struct task *task)
{
	turn->calls = calls;
	turn->top = task ? task->top : NULL;
	if (turn->cpu < FILE_MAX_CPUS)
		calls->ops->turn(calls->context, turn);
}

/* The calls that a task left open are still its own only if it has not run unseen. */
static void tell_entry(const struct calls *calls, struct turn *turn,
		       const struct xtrace_task *named)
{
	const struct task *task = pairing_find_task(calls, named->key);

	turn->kind = TURN_ENTER;
	turn->task = named;
	turn->key = named->key;
	if (named->key)
		tell(calls, turn,
		     task && task->thread.run + task->left == named->run ? task : NULL);
}

static void take_chunk(const struct calls *calls, struct turn *turn,
		       const struct stream_strand *strand)
{
	if (strand->continuity == CHUNK_FOLLOWS)
		return;
	turn->kind = TURN_GAP;
	if (strand_follows_gap(strand))
		tell(calls, turn, NULL);
	tell_entry(calls, turn, &strand->chunk->task);
}

/* Returns false if @record is no turn. */
static bool decode(const struct calls *calls, struct turn *turn, const struct xtrace_record *record,
		   const struct task *task)
{
	const struct xtrace_wakeup *wakeup = (const struct xtrace_wakeup *)(record + 1);

	turn->key = record->value;
	turn->detail = record_detail(record);
	switch (record_kind(record)) {
	case XTRACE_KIND_LEAVE:
		turn->kind = TURN_LEAVE;
		turn->key = task ? task->thread.key : 0;
		/* Nothing will say when a task that is no longer watched leaves. */
		if (turn->detail > XTRACE_LEAVE_DEAD &&
		    !(calls->recording->info.flags & XTRACE_RECORD_SCHEDULER))
			turn->kind = TURN_GAP;
		return turn->kind == TURN_GAP || (task && turn->detail <= XTRACE_LEAVE_DEAD);
	case XTRACE_KIND_OTHER_LEAVE:
		turn->kind = turn->detail <= XTRACE_LEAVE_DEAD ? TURN_LEAVE : TURN_GAP;
		return true;
	case XTRACE_KIND_WAKE:
		turn->kind = TURN_WAKE;
		turn->task = &wakeup->waker;
		turn->interrupt = RECORD_HOLDS(record, *wakeup) ? wakeup->interrupt : 0;
		return RECORD_HOLDS(record, wakeup->waker);
	case XTRACE_KIND_WOKEN:
		if (!RECORD_HOLDS(record, *wakeup))
			return false;
		turn->kind = TURN_WOKEN;
		turn->task = &wakeup->waker;
		turn->interrupt = wakeup->interrupt;
		turn->time = MIN(recording_time(calls->recording, wakeup->time), turn->time);
		turn->cpu = wakeup->cpu;
		return true;
	case XTRACE_KIND_FORK:
		turn->kind = TURN_FORK;
		return true;
	case XTRACE_KIND_MIGRATE:
		turn->kind = TURN_MIGRATE;
		return turn->detail < FILE_MAX_CPUS;
	case XTRACE_KIND_RAISE:
		turn->kind = TURN_RAISE;
		turn->interrupt = record->value;
		return true;
	case XTRACE_KIND_IRQ_ENTER:
		turn->kind = TURN_TICK;
		return task && !task->irq_depth;
	default:
		return false;
	}
}

void scheduler_take(struct calls *calls, const struct event *event)
{
	struct turn turn = { .time = calls->now, .cpu = event->strand->chunk->cpu };
	const struct xtrace_record *record = event->record;
	const struct task *task = event->strand->data;

	if (calls->phase != IN_RANGE)
		return;
	if (!record) {
		take_chunk(calls, &turn, event->strand);
	} else if (record_kind(record) == XTRACE_KIND_TASK ||
		   record_kind(record) == XTRACE_KIND_OTHER_TASK) {
		if (RECORD_HOLDS(record, struct xtrace_task))
			tell_entry(calls, &turn, (const struct xtrace_task *)(record + 1));
	} else if (decode(calls, &turn, record, task)) {
		tell(calls, &turn, turn.kind == TURN_WOKEN ? NULL : task);
	}
}

void scheduler_begin_range(struct calls *calls)
{
	for (const struct task *task = calls->tasks; task; task = task->hh.next) {
		const struct thread *thread = &task->thread;
		struct xtrace_task named = { thread->key, thread->run, thread->tid, thread->pid };

		memcpy(named.name, thread->name, sizeof(named.name));
		if (task->strand)
			tell_entry(calls, &(struct turn){ .time = calls->now, .cpu = thread->cpu },
				   &named);
	}
}
