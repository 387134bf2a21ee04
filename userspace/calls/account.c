// SPDX-License-Identifier: GPL-2.0
#include "calls/account.h"

struct call *account_innermost(const struct task *task)
{
	struct call *call = innermost_shown(task);

	while (call && open_call_of(call)->too_short)
		call = call->parent;
	return call;
}

static inline uint64_t interrupted_so_far(const struct calls *calls, const struct task *task)
{
	return task->irq_depth ? calls->now - task->interrupt.start : 0;
}

void account_announce(struct calls *calls, struct task *task, struct open_call *open)
{
	struct call *call = &open->call;

	if (calls->foresee) {
		size_t state = call->in_interrupt ? STATE_INTERRUPT : STATE_RUNNING;

		calls->foresee(calls->foresight, open);
		open->too_short = call_is_too_short(call, calls->options) ||
				  (call->parent && open_call_of(call->parent)->too_short);
		/* It now holds what a steady call's end would not clear. */
		if (call->result || call->time.ns[state] != call->duration)
			account_settle(task);
		if (calls->options->keeps && !call->reopened)
			open->shown = call->depth <= calls->options->depth - 1U &&
				      calls->options->keeps(calls->options->keeps_context, call);
	}
	if (calls->ops->begin && open->shown && !open->too_short)
		calls->ops->begin(calls->context, call);
}

static void settle(const struct task *task, struct open_call *open)
{
	open->settled = true;
	open->paused = task->paused;
	if (open->call.in_interrupt)
		open->paused.ns[STATE_INTERRUPT] += open->call.start - task->interrupt.start;
}

void account_settle(struct task *task)
{
	for (struct open_call *open = task->top; open && !open->settled; open = open->below)
		settle(task, open);
}

void account_push(struct calls *calls, struct task *task, const struct xtrace_record *record,
		  struct capture *arguments, struct capture *planned, bool tail_called)
{
	struct open_call *open = account_open(calls, task, record, calls->now, tail_called);

	open->call.arguments = open->arguments = arguments;
	open->call.planned = open->planned = planned;
	calls->nr_of_program += open->call.function->of_program;
	if (arguments || planned || open->call.function->of_program)
		account_settle(task);
	if (open->shown && calls->phase == IN_RANGE)
		account_announce(calls, task, open);
}

void account_resume(struct calls *calls, struct task *task, const struct xtrace_record *record,
		    bool continued)
{
	struct open_call *open = account_open(calls, task, record, calls->now, false);

	calls->nr_of_program++;
	open->resumed = true;
	open->call.continued = continued;
	account_settle(task);
	if (open->shown && calls->phase == IN_RANGE)
		account_announce(calls, task, open);
}

static void reopen(struct calls *calls, struct task *task, struct call *call)
{
	if (!call)
		return;
	reopen(calls, task, call->parent);
	call->reopened = true;
	call->continued = false;
	call->start = calls->now;
	account_announce(calls, task, open_call_of(call));
}

void account_reopen(struct calls *calls, struct task *task)
{
	account_settle(task);
	for (struct open_call *open = task->top; open; open = open->below)
		open->call.descendants = 0;
	reopen(calls, task, innermost_shown(task));
}

/*
 * Part of what tracing a call costs falls between its own two times, and the rest in
 * its caller. Each call pays from its own time on the CPU, so no time turns negative.
 * What it cannot pay, because the cost is an average, its caller owes. What XRay's
 * runtime adds to a program's call is not known, and stays in.
 */
static void compensate(const struct calls *calls, struct open_call *open)
{
	enum state state = open->call.in_interrupt ? STATE_INTERRUPT : STATE_RUNNING;
	bool costs = !open->call.function->of_program;
	struct split *time = &open->call.time;

	open->owed_ps += costs ? calls->inner_cost_ps : 0;
	if (open->call.ending == CALL_COMPLETE) {
		uint64_t paid;

		split_subtract(time, &open->removed);
		paid = MIN(open->owed_ps / PSEC_PER_NSEC, time->ns[state] - open->inner.ns[state]);
		time->ns[state] -= paid;
		open->removed.ns[state] += paid;
		open->owed_ps -= paid * PSEC_PER_NSEC;
	}
	if (open->below) {
		split_add(&open->below->removed, &open->removed);
		open->below->owed_ps += open->owed_ps + (costs ? calls->outer_cost_ps : 0);
	}
	open->removed = (struct split){};
	open->owed_ps = 0;
}

static inline struct split measure(const struct call_end *end)
{
	struct split time = end->paused;

	split_subtract(&time, &end->open->paused);
	time.ns[STATE_RUNNING] = end->now - end->open->call.start - split_sum(&time);
	return time;
}

/* Adds a call's time to the sums of those around it, and subtracts its own sums from that time. */
static inline void hand_on(struct open_call *open)
{
	struct call *call = &open->call;
	struct split own = call->time, outermost = call->time;

	if (call->parent)
		split_add(&call->parent->own, &call->time);
	if (open->same)
		split_add(&open->same->call.outermost, &call->time);
	split_subtract(&own, &call->own);
	split_subtract(&outermost, &call->outermost);
	call->own = own;
	call->outermost = outermost;
}

/* An incomplete call has no time, but the complete ones inside it still count. */
static void pass_through(struct open_call *open)
{
	struct call *call = &open->call;

	if (open->below)
		split_add(&open->below->inner, &open->inner);
	if (call->parent)
		split_add(&call->parent->own, &call->own);
	if (open->same)
		split_add(&open->same->call.outermost, &call->outermost);
	call->time = call->own = call->outermost = (struct split){};
	call->duration = call->self = 0;
}

static inline void make_spare(struct open_call *open)
{
	struct call *call = &open->call;

	if (open->arguments || open->planned || open->foreseen_result) {
		free(open->arguments);
		free(open->planned);
		free(open->foreseen_result);
	}
	call->arguments = call->result = open->arguments = open->foreseen_result = NULL;
	call->planned = open->planned = NULL;
	call->time = call->own = call->outermost = open->inner = (struct split){};
	call->continued = open->resumed = false;
	call->reopened = open->turned_off = open->caught = open->settled = false;
}

void account_finish(struct calls *calls, const struct call_end *end)
{
	struct open_call *open = end->open;
	struct call *call = &open->call;
	bool reported = open->shown && !open->too_short && calls->phase == IN_RANGE;

	call->time = measure(end);
	if (calls->options->compensate)
		compensate(calls, open);

	if (call->ending == CALL_COMPLETE) {
		call->duration = split_sum(&call->time);
		call->self = call->duration - split_sum(&open->inner);
		if (open->below)
			split_add(&open->below->inner, &call->time);
	} else {
		pass_through(open);
	}
	if (open->below)
		open->below->call.descendants += 1 + call->descendants;
	/* Without foresight, --min-time is judged only now. */
	if (!reported || (!calls->foresee && call_is_too_short(call, calls->options)))
		return;
	if (call->ending == CALL_COMPLETE)
		hand_on(open);
	if (calls->ops->end)
		calls->ops->end(calls->context, call);
}

static void defer(struct calls *calls, const struct task *task, const struct call_end *end)
{
	const struct capture *result = end->open->call.result;

	*ARRAY_APPEND(calls->deferred, calls->nr_deferred) = (struct deferred_end){
		.end = *end,
		.thread = task->thread,
		.result = result ? xmemdup(result, capture_size(result->nr_slots)) : NULL,
	};
}

void account_pop(struct calls *calls, struct task *task, enum call_ending ending,
		 const struct capture *result)
{
	struct open_call *open = task->top;
	struct call *call = &open->call;
	struct call_end end = { open, calls->now, task->paused };

	if (ending == CALL_COMPLETE && (open->turned_off || call->reopened))
		ending = open->turned_off ? CALL_NO_EXIT : CALL_OUT_OF_RANGE;
	call->end = ending == CALL_LOST ? MAX(task->seen, call->start) : calls->now;
	if (ending == CALL_COMPLETE && open->resumed)
		ending = CALL_LOST;
	call->ending = ending;
	call->result = result;
	if (!open->settled)
		settle(task, open);
	end.paused.ns[STATE_INTERRUPT] += interrupted_so_far(calls, task);
	task_note_finished(task, call, call->end);
	if (ending != CALL_COMPLETE)
		task->finished[open->call.id % NR_FINISHED].function = NULL;

	if (open->inherited) {
		defer(calls, task, &end);
		account_unlink(calls, task, open);
		return;
	}
	account_finish(calls, &end);
	make_spare(open);
	account_release(calls, task, open);
}
