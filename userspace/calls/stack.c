// SPDX-License-Identifier: GPL-2.0
/*
 * Pairs by frame, as xtrace/record.h defines it. Where a record does not fit the open
 * calls, those that it shows to have ended unseen are incomplete.
 */
#include "calls/stack.h"

#include <string.h>
#include <xtrace/netlink.h>

#include "calls/account.h"
#include "decode/program/records.h"

/* The slots of the ARGS or RESULT record that comes next in the strand, with its strings. */
static inline unsigned int capture_slots(const struct stream_strand *strand, unsigned int kind)
{
	const struct xtrace_record *record = strand->next;

	while (record < strand->end && record_kind(record) == kind) {
		record += 1 + payload_slots(record);
		kind = XTRACE_KIND_STRING;
	}
	return record - strand->next;
}

static struct capture *copy_capture(const struct calls *calls, struct capture *capture,
				    const struct stream_strand *strand, unsigned int nr_slots)
{
	capture->nr_slots = nr_slots;
	capture->word_size = calls->recording->info.arch.word_size;
	memcpy(capture->records, strand->next, nr_slots * sizeof(*strand->next));
	return capture;
}

struct capture *stack_copy_planned(const struct xtrace_record *next,
				   const struct xtrace_record *end)
{
	const struct xtrace_record *record = next;
	struct capture *planned;

	for (unsigned int kind = XTRACE_KIND_VALUES; record < end && record_kind(record) == kind;
	     kind = XTRACE_KIND_STRING)
		record += 1 + payload_slots(record);
	if (record < end && record_kind(record) == XTRACE_KIND_STACK)
		record += 1 + payload_slots(record);
	if (record == next)
		return NULL;
	planned = xmalloc(capture_size(record - next));
	*planned = (struct capture){ record - next, sizeof(uint64_t) };
	memcpy(planned->records, next, (record - next) * sizeof(*next));
	return planned;
}

static void give_up(struct calls *calls, struct task *task, enum call_ending ending)
{
	const struct open_call *open = task->top;

	if (task->nr_forgotten == 2 * (size_t)CALLS_MAX_DEPTH)
		task->nr_forgotten = 0;
	/* One that has jumped has no exit of its own to come. */
	if (open->jump == JUMP_NONE)
		*ARRAY_APPEND(task->forgotten, task->nr_forgotten) =
			(struct call_place){ open->call.id, open->frame };
	task->gave_up = calls->now;
	account_pop(calls, task, ending, NULL);
}

void stack_forget(struct calls *calls, struct task *task, enum call_ending ending)
{
	while (task->top)
		give_up(calls, task, ending);
}

bool stack_lose(struct calls *calls, struct task *task)
{
	while (task->top && !task->top->caught)
		give_up(calls, task, CALL_LOST);
	/* Its tail jump may be among what is lost. */
	if (task->top)
		task->top->jump = JUMP_HOOKED;
	return task->top;
}

struct open_call *stack_find(const struct task *task, uint32_t id, uint32_t frame)
{
	struct open_call *open = task->top;

	while (open && (open->call.id != id || open->frame != frame))
		open = open->below;
	return open;
}

static bool was_forgotten(struct task *task, uint32_t id, uint32_t frame)
{
	for (size_t i = task->nr_forgotten; i--;) {
		if (task->forgotten[i].id == id && task->forgotten[i].frame == frame) {
			task->forgotten[i] = task->forgotten[--task->nr_forgotten];
			return true;
		}
	}
	return false;
}

/* Ends the innermost call, and those that reached it by TAIL. */
static inline void end_chain(struct calls *calls, struct task *task, enum call_ending ending,
			     const struct capture *result)
{
	bool goes_on;

	do {
		goes_on = task->top->call.tail_called;
		account_pop(calls, task, ending, result);
	} while (goes_on && task->top->jump == JUMP_TAIL);
}

/* A call that is turned off stays until those inside it have ended, to keep them nested. */
static inline void drop_turned_off(struct calls *calls, struct task *task)
{
	while (task->top && task->top->turned_off) {
		bool tail_called = task->top->call.tail_called;

		give_up(calls, task, CALL_NO_EXIT);
		if (tail_called && task->top->jump == JUMP_TAIL)
			task->top->turned_off = true;
	}
}

void stack_after_return(struct calls *calls, struct task *task, bool tail_called)
{
	while (tail_called && task->top->jump == JUMP_TAIL) {
		tail_called = task->top->call.tail_called;
		if (task->top->settled)
			account_pop(calls, task, CALL_COMPLETE, NULL);
		else
			account_pop_steady(calls, task, calls->now);
	}
	drop_turned_off(calls, task);
}

void stack_turn_off(struct calls *calls, struct task *task, uint32_t id)
{
	account_settle(task);
	for (struct open_call *open = task->top; open; open = open->below)
		open->turned_off |= open->call.id == id;
	drop_turned_off(calls, task);
}

static void unwind_to(struct calls *calls, struct task *task, const struct open_call *open)
{
	while (task->top != open)
		account_pop(calls, task, CALL_NO_EXIT, NULL);
}

static bool is_in_kernel(const struct task *task)
{
	return task->top && !task->top->call.function->of_program;
}

void stack_leave_kernel(struct calls *calls, struct task *task)
{
	while (is_in_kernel(task))
		account_pop(calls, task, CALL_NO_EXIT, NULL);
}

void stack_resume(struct calls *calls, struct task *task, const struct xtrace_record *record)
{
	const struct program_inside *inside = (const struct program_inside *)(record + 1);
	uint64_t cut_off = MAX(recording_time(calls->recording, inside->last_seen), task->gave_up);

	/* A program's frames go down with each call. */
	if (is_in_kernel(task) || (task->top && task->top->frame <= inside->frame) ||
	    task->depth == CALLS_MAX_DEPTH)
		return;
	was_forgotten(task, record->value, inside->frame);
	account_resume(calls, task, &(struct xtrace_record){ record->value, inside->frame },
		       inside->last_seen && cut_off >= calls->options->from);
}

/* Returns whether the innermost call that is left has jumped to the one that now begins. */
static bool make_way(struct calls *calls, struct task *task, uint32_t frame)
{
	struct open_call *open = task->top;

	while (open && open->frame != frame)
		open = open->below;
	if (!open)
		return false;
	unwind_to(calls, task, open);
	if (open->jump != JUMP_NONE)
		return true;
	end_chain(calls, task, CALL_NO_EXIT, NULL);
	drop_turned_off(calls, task);
	return task->top && task->top->frame == frame;
}

void stack_enter(struct calls *calls, struct task *task, const struct event *event)
{
	const struct xtrace_record *record = event->record;
	unsigned int nr_slots = capture_slots(event->strand, XTRACE_KIND_ARGS);
	struct capture *arguments = NULL;
	bool tail_called = false;

	if (task->depth == CALLS_MAX_DEPTH)
		stack_forget(calls, task, CALL_TOO_DEEP);
	if (task->top && !frame_is_just_below(calls, record->value, task->top->frame))
		tail_called = make_way(calls, task, record->value);
	if (nr_slots)
		arguments = copy_capture(calls, xmalloc(capture_size(nr_slots)), event->strand,
					 nr_slots);
	account_push(calls, task, record, arguments,
		     stack_copy_planned(event->strand->next + nr_slots, event->strand->end),
		     tail_called);
}

void stack_jump(struct task *task, uint32_t frame)
{
	struct open_call *open = task->top;

	while (open && open->frame != frame)
		open = open->below;
	if (open)
		open->jump = JUMP_HOOKED;
}

/* Makes the call that @record speaks of the innermost, if it is open. */
static inline bool reach(struct calls *calls, struct task *task, const struct xtrace_record *record)
{
	uint32_t slack = record_kind(record) < XTRACE_KIND_RETURN ? calls->slack : 0;
	uint32_t id = record->tag & XTRACE_ID_MASK;
	struct open_call *open = task->top;

	if (open && open->call.id == id && open->frame - record->value <= slack)
		return true;
	open = stack_find(task, id, record->value);
	if (open)
		unwind_to(calls, task, open);
	return open;
}

static void leave_unentered(struct calls *calls, struct task *task,
			    const struct xtrace_record *record, const struct capture *result)
{
	if (record_kind(record) >= XTRACE_KIND_RETURN ||
	    was_forgotten(task, record->tag & XTRACE_ID_MASK, record->value))
		return;
	account_push(calls, task, record, NULL, NULL, false);
	account_pop(calls, task, CALL_NO_ENTRY, result);
	/* Whoever jumped to it has lost its end. */
	if (task->top && task->top->jump == JUMP_TAIL && task->top->frame == record->value)
		end_chain(calls, task, CALL_NO_EXIT, NULL);
}

/* A function that is hooked at its entry says TAIL_HOOKED there, with all its work to come. */
static bool really_jumps(const struct calls *calls, const struct open_call *open, unsigned int kind)
{
	return kind == XTRACE_KIND_TAIL ||
	       (!(open->call.function->flags & XTRACE_FUNCTION_HOOKED) &&
		calls->now != open->call.start);
}

void stack_leave(struct calls *calls, struct task *task, const struct event *event)
{
	const struct xtrace_record *record = event->record;
	unsigned int nr_slots = capture_slots(event->strand, XTRACE_KIND_RESULT);
	unsigned int kind = record_kind(record);
	const struct capture *result = NULL;

	if (nr_slots)
		result = copy_capture(calls, calls->result, event->strand, nr_slots);

	if (!reach(calls, task, record)) {
		leave_unentered(calls, task, record, result);
	} else if (kind == XTRACE_KIND_EXIT || kind == XTRACE_KIND_RETURN) {
		end_chain(calls, task, CALL_COMPLETE, result);
	} else if (kind == XTRACE_KIND_ABANDON) {
		end_chain(calls, task, CALL_NO_EXIT, NULL);
	} else if (calls->options->split_tail_calls && really_jumps(calls, task->top, kind)) {
		account_pop(calls, task, CALL_COMPLETE, NULL);
	} else {
		task->top->jump = kind == XTRACE_KIND_TAIL ? JUMP_TAIL : JUMP_HOOKED;
		task->top->frame = record->value;
	}
	drop_turned_off(calls, task);
}

bool call_changes_stack(const struct call *call, const struct recording *recording)
{
	const struct open_call *open = (const struct open_call *)call;

	return call->parent && !call->parent->function->of_program &&
	       open_call_of(call->parent)->frame - open->frame > recording_stack_size(recording);
}

/* A trampoline has no name. It calls the body of a hooked function, which then has two frames. */
size_t call_stack(const struct call *call, const struct recording *recording,
		  const struct caller *callers[XTRACE_MAX_CALLERS])
{
	const struct caller *caller = NULL;
	size_t depth, count = 0;
	const uint64_t *addresses = value_callers(call->planned, &depth);

	for (size_t i = 0; i < depth; i++) {
		bool called_trampoline = count && !caller;

		caller = recording_caller(recording, addresses[i]);
		if (caller &&
		    !(called_trampoline && !strcmp(caller->name, callers[count - 1]->name)))
			callers[count++] = caller;
	}
	return count;
}

size_t call_callers(const struct call *call, const struct recording *recording,
		    const char *names[XTRACE_MAX_CALLERS])
{
	const struct open_call *open = ((const struct open_call *)call)->below;
	const struct caller *callers[XTRACE_MAX_CALLERS];
	size_t depth = call_stack(call, recording, callers), count;

	for (count = 0; count < depth; count++)
		names[count] = callers[count]->name;
	/* What an interrupt lands on has not called its handler. */
	for (; !depth && open && open->call.in_interrupt == call->in_interrupt &&
	       count < XTRACE_MAX_CALLERS;
	     open = open->below)
		names[count++] = open->call.function->name;
	return count;
}
