// SPDX-License-Identifier: GPL-2.0
#include "calls/tasks.h"

#include <string.h>
#include <xtrace/device.h>

#include "calls/account.h"
#include "calls/stack.h"

static void name_thread(struct thread *thread, const struct xtrace_task *named)
{
	thread->tid = named->tid;
	thread->pid = named->pid;
	memcpy(thread->name, named->name, sizeof(named->name));
}

static void name_task(const struct calls *calls, struct task *task, const struct xtrace_task *named)
{
	const struct calls_options *options = calls->options;

	name_thread(&task->thread, named);
	task->shown = !options->nr_pids;
	for (size_t i = 0; i < options->nr_pids; i++) {
		if (options->pids[i] != named->pid && options->pids[i] != named->tid)
			continue;
		task->shown = true;
		if (options->pids_seen)
			options->pids_seen[i] = true;
	}
}

static void report_pause(struct calls *calls, struct task *task, struct pause pause)
{
	if (!calls->ops->pause || !task->shown || calls->phase != IN_RANGE)
		return;
	pause.thread = &task->thread;
	pause.call = account_innermost(task);
	pause.start = MAX(pause.start, calls->options->from);
	if (pause.start < pause.end)
		calls->ops->pause(calls->context, &pause);
}

static void end_pause(struct calls *calls, struct task *task, const struct pause *pause)
{
	account_settle(task);
	task->paused.ns[pause->state] += pause->end - pause->start;
	report_pause(calls, task, *pause);
}

static void end_interrupt(struct calls *calls, struct task *task)
{
	task->interrupt.end = calls->now;
	end_pause(calls, task, &task->interrupt);
}

static bool was_woken(const struct task *task)
{
	return task->wake.woken && task->wake.end + EARLY_WAKE_NS >= task->seen;
}

/* If its wake-up has been dropped or overwritten, nobody knows how long it slept. */
static bool absence_is_known(const struct calls *calls, const struct task *task)
{
	const struct recording *recording = calls->recording;

	return task->left_how == XTRACE_LEAVE_RUNNABLE || was_woken(task) ||
	       !(recording->lost || recording->info.flags & XTRACE_RECORD_FLIGHT);
}

/* From its LEAVE until now, a task slept until it was woken, and then waited for a CPU. */
static void end_absence(struct calls *calls, struct task *task)
{
	struct pause sleep = task->wake;

	sleep.state = STATE_SLEEPING;
	sleep.blocked = task->left_how == XTRACE_LEAVE_BLOCKED;
	sleep.start = task->seen;
	sleep.woken = was_woken(task);
	sleep.end = sleep.woken ? MAX(sleep.end, sleep.start) : calls->now;
	if (task->left_how == XTRACE_LEAVE_RUNNABLE)
		sleep.end = sleep.start;
	end_pause(calls, task, &sleep);
	end_pause(calls, task,
		  &(struct pause){
			  .state = STATE_RUNNABLE, .start = sleep.end, .end = calls->now });
}

static void detach(struct task *task)
{
	if (task->strand)
		task->strand->data = NULL;
	task->strand = NULL;
}

/* Returns whether it is inside a call that is caught. That one goes on, in an unknown state. */
static bool lose_track(struct calls *calls, struct task *task)
{
	bool goes_on = stack_lose(calls, task);

	if (goes_on && task->irq_depth && !task->left)
		task->paused.ns[STATE_INTERRUPT] += task->seen - task->interrupt.start;
	detach(task);
	task->left = false;
	task->irq_depth = 0;
	return goes_on;
}

static void end_unknown(struct calls *calls, struct task *task, uint64_t end)
{
	end_pause(calls, task,
		  &(struct pause){ .state = STATE_UNKNOWN, .start = task->seen, .end = end });
	task->seen = end;
}

/* Nothing is known of @task from when it was last seen until now. */
static void end_unseen(struct calls *calls, struct task *task)
{
	if (lose_track(calls, task))
		end_unknown(calls, task, calls->now);
}

static struct task *add_task(struct calls *calls, uint32_t key)
{
	struct task *task = xcalloc(1, sizeof(*task));

	task->thread.key = key;
	HASH_ADD(hh, calls->tasks, thread.key, sizeof(key), task);
	return task;
}

static void end_task(struct calls *calls, struct task *task, enum call_ending ending)
{
	stack_forget(calls, task, ending);
	detach(task);
	task->thread.exited = ending == CALL_TASK_EXITED;
	if (calls->ops->thread_end && task->shown)
		calls->ops->thread_end(calls->context, &task->thread);
	HASH_DEL(calls->tasks, task);
	free(task->forgotten);
	free(task->finished);
	free(task);
}

static void switch_to(struct calls *calls, struct stream_strand *strand,
		      const struct xtrace_task *named)
{
	struct task *task = named->key ? pairing_find_task(calls, named->key) : NULL;

	/* A chunk's header and its first record may both tell of one switch. */
	if (task && task == strand->data && task->thread.run == named->run) {
		name_task(calls, task, named);
		return;
	}
	if (strand->data)
		lose_track(calls, strand->data);
	if (!named->key)
		return;

	if (task && task->left && task->thread.run + 1 == named->run &&
	    absence_is_known(calls, task)) {
		end_absence(calls, task);
	} else if (task && task->thread.tid == named->tid) {
		end_unseen(calls, task);
	} else {
		if (task)
			end_task(calls, task, CALL_LOST);
		task = add_task(calls, named->key);
	}
	name_task(calls, task, named);
	task->thread.cpu = strand->chunk->cpu;
	task->thread.run = named->run;
	task->left = task->wake.woken = false;
	task->seen = task->interrupt.start = calls->now;
	task->strand = strand;
	strand->data = task;
}

void tasks_begin_chunk(struct calls *calls, struct stream_strand *strand)
{
	const struct xtrace_task *named = &strand->chunk->task;
	struct task *task = strand->data;

	if (strand->continuity == CHUNK_FOLLOWS) {
		if (task)
			task->thread.cpu = strand->chunk->cpu;
		return;
	}
	if (strand_follows_gap(strand))
		calls->last_gap = calls->now;
	if (task)
		lose_track(calls, task);
	task = pairing_find_task(calls, named->key);
	if (task && strand->continuity != CHUNK_FIRST)
		lose_track(calls, task);
	switch_to(calls, strand, named);
}

static void leave(struct calls *calls, struct task *task, unsigned int how)
{
	if (how > XTRACE_LEAVE_DEAD && lose_track(calls, task))
		return;
	if (how > XTRACE_LEAVE_BLOCKED) {
		end_task(calls, task, how == XTRACE_LEAVE_DEAD ? CALL_TASK_EXITED : CALL_LOST);
		return;
	}
	/* On a realtime kernel, a task can be switched out in the middle of a softirq. */
	if (task->irq_depth)
		end_interrupt(calls, task);
	task->left = true;
	task->left_how = how;
	detach(task);
}

static void wake(struct calls *calls, const struct event *event, uint64_t time, uint32_t cpu)
{
	const struct xtrace_wakeup *wakeup = (const struct xtrace_wakeup *)(event->record + 1);
	const struct xtrace_task *waker = &wakeup->waker;
	struct task *task = pairing_find_task(calls, event->record->value);

	/* Only the first wake-up since it left ends the sleep. */
	if (!task || (task->left && task->wake.woken && task->wake.end > task->seen))
		return;
	task->wake = (struct pause){
		.end = time,
		.woken = true,
		.woken_by = record_detail(event->record),
		.waker = { .key = waker->key, .cpu = cpu },
		.interrupt = RECORD_HOLDS(event->record, *wakeup) ? wakeup->interrupt : 0,
	};
	name_thread(&task->wake.waker, waker);
}

static void wake_again(struct calls *calls, const struct event *event)
{
	const struct xtrace_wakeup *wakeup = (const struct xtrace_wakeup *)(event->record + 1);

	if (RECORD_HOLDS(event->record, *wakeup))
		wake(calls, event, MIN(recording_time(calls->recording, wakeup->time), calls->now),
		     wakeup->cpu);
}

/* Its LEAVE has been overwritten, so only from then on is its state known again. */
static void leave_again(struct calls *calls, const struct xtrace_record *record)
{
	const struct xtrace_absence *absence = (const struct xtrace_absence *)(record + 1);
	struct task *task = pairing_find_task(calls, record->value);
	uint64_t time;

	if (!task || !RECORD_HOLDS(record, *absence) ||
	    record_detail(record) > XTRACE_LEAVE_BLOCKED ||
	    (task->left && task->thread.run + 1 == absence->run))
		return;
	time = MIN(recording_time(calls->recording, absence->time), calls->now);
	if (time < task->seen || !lose_track(calls, task))
		return;
	end_unknown(calls, task, time);
	task->left = true;
	task->left_how = record_detail(record);
	task->thread.run = absence->run - 1;
	task->wake.woken &= task->wake.end >= time;
}

void tasks_catch(struct calls *calls, const struct xtrace_record *record)
{
	const struct xtrace_caught *caught = (const struct xtrace_caught *)(record + 1);
	const struct xtrace_task *named = (const struct xtrace_task *)(caught + 1);
	struct task *task = pairing_find_task(calls, named->key);
	struct open_call *open = task ? stack_find(task, record->value, caught->frame) : NULL;

	/* An outline may have left out the whole call. */
	if (caught->end < calls->stream.skip_before || (task && task->depth >= CALLS_MAX_DEPTH))
		return;
	if (!open || open->call.start != calls->now) {
		/* An interrupt has held up its ENTRY, which is still to come. */
		if (task && task->strand && !strand_is_in_gap(task->strand))
			return;
		if (task)
			end_unseen(calls, task);
		task = task ?: add_task(calls, named->key);
		name_task(calls, task, named);
		task->thread.cpu = caught->cpu;
		task->seen = calls->now;
		account_push(calls, task, &(struct xtrace_record){ record->value, caught->frame },
			     NULL, NULL, false);
		open = task->top;
		open->jump = JUMP_HOOKED;
	}
	account_settle(task);
	open->caught = true;
}

static void enter_interrupt(const struct calls *calls, struct task *task,
			    const struct xtrace_record *record)
{
	account_settle(task);
	if (!task->irq_depth++)
		task->interrupt = (struct pause){
			.state = STATE_INTERRUPT,
			.start = calls->now,
			.interrupt = XTRACE_INTERRUPT(record_detail(record), record->value),
		};
}

void tasks_take(struct calls *calls, const struct event *event)
{
	const struct xtrace_record *record = event->record;
	const struct xtrace_task *named = (const struct xtrace_task *)(record + 1);
	bool has_task = RECORD_HOLDS(record, *named);
	struct task *task = event->strand->data;
	unsigned int kind = record_kind(record);

	if (kind == XTRACE_KIND_TASK && has_task) {
		if (record_detail(record) & XTRACE_TASK_RENAMED && task)
			name_task(calls, task, named);
		else
			switch_to(calls, event->strand, named);
	} else if (kind == XTRACE_KIND_WAKE && has_task) {
		wake(calls, event, calls->now, event->strand->chunk->cpu);
	} else if (kind == XTRACE_KIND_WOKEN) {
		wake_again(calls, event);
	} else if (kind == XTRACE_KIND_ABSENT) {
		leave_again(calls, record);
	} else if (kind == XTRACE_KIND_LEAVE && task) {
		leave(calls, task, record_detail(record));
	} else if (kind == XTRACE_KIND_IRQ_ENTER && task) {
		enter_interrupt(calls, task, record);
	} else if (kind == XTRACE_KIND_IRQ_EXIT && task) {
		if (task->irq_depth && !--task->irq_depth)
			end_interrupt(calls, task);
	}
}

/* At the end of --time, a task that is on no CPU has not come back to show where it has been. */
static void cut_absence(struct calls *calls, struct task *task, bool in_gap)
{
	if (task->left && !in_gap && calls->last_gap <= task->seen)
		end_absence(calls, task);
	else
		end_unseen(calls, task);
}

void tasks_end_all(struct calls *calls, enum call_ending ending)
{
	bool in_gap = stream_is_in_gap(&calls->stream);

	while (calls->tasks) {
		struct task *task = calls->tasks;

		if (ending == CALL_OUT_OF_RANGE && task->top && !task->strand)
			cut_absence(calls, task, in_gap);
		else if (task->left && task->top)
			end_absence(calls, task);
		end_task(calls, task, ending);
	}
}
