/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A call's numbers. What fast.c does for every call is inline.
 *
 * Most calls are "steady": their task stays in one state from their start to their end, so
 * all their times lie in one part of each struct split. A call is steady until
 * account_settle(), and a program's never is. A spare call has zeros in all that a steady one
 * does not write.
 */
#ifndef XTRACE_CALLS_ACCOUNT_H
#define XTRACE_CALLS_ACCOUNT_H

#include "base/memory.h"
#include "calls/pairing.h"

#define PSEC_PER_NSEC 1000

void account_push(struct calls *calls, struct task *task, const struct xtrace_record *record,
		  struct capture *arguments, struct capture *planned, bool tail_called);
/* Pushes a program's call that began unseen. */
void account_resume(struct calls *calls, struct task *task, const struct xtrace_record *record,
		    bool continued);
void account_pop(struct calls *calls, struct task *task, enum call_ending ending,
		 const struct capture *result);
/* Works out the numbers of a call that has ended, and tells the consumer. */
void account_finish(struct calls *calls, const struct call_end *end);
/* Tells the consumer that a shown call begins. */
void account_announce(struct calls *calls, struct task *task, struct open_call *open);
/* Must come before @task changes its state, or anything unusual befalls its open calls. */
void account_settle(struct task *task);
/* At the start of --time, announces the calls that are open. */
void account_reopen(struct calls *calls, struct task *task);
/* The innermost call that the consumer has been told of. */
struct call *account_innermost(const struct task *task);

static inline struct call *innermost_shown(const struct task *task)
{
	if (!task->top)
		return NULL;
	return task->top->shown ? &task->top->call : task->top->call.parent;
}

static inline struct open_call *nearest_of_function(struct call *call, uint32_t id)
{
	while (call && call->id != id)
		call = call->parent;
	return open_call_of(call);
}

/* Puts a call on @task's stack, and tells nobody. */
static inline struct open_call *account_open(struct calls *calls, struct task *task,
					     const struct xtrace_record *record, uint64_t now,
					     bool tail_called)
{
	uint32_t id = record->tag & XTRACE_ID_MASK;
	struct function_state *state = &calls->functions[id];
	struct open_call *open = calls->spare ?: xcalloc(1, sizeof(*open));
	struct call *call = &open->call, *parent = innermost_shown(task);
	uint32_t depth = parent ? parent->depth + 1 : 0;

	calls->spare = open->below;
	call->function = state->function;
	call->thread = &task->thread;
	call->parent = parent;
	call->data = NULL;
	call->serial = calls->serial++;
	call->start = now;
	call->id = id;
	call->cpu = task->thread.cpu;
	call->depth = depth;
	call->in_interrupt = task->irq_depth;
	call->tail_called = tail_called;
	call->ending = CALL_OPEN;
	call->descendants = 0;

	open->frame = record->value;
	open->jump = JUMP_NONE;
	open->too_short = false;
	open->shown = state->shown & task->shown & (depth <= calls->deepest);
	open->same = state->nr_open++ ? nearest_of_function(parent, id) : NULL;
	open->below = task->top;
	task->top = open;
	task->depth++;
	return open;
}

static inline void account_unlink(struct calls *calls, struct task *task,
				  const struct open_call *open)
{
	calls->functions[open->call.id].nr_open--;
	task->top = open->below;
	task->depth--;
}

static inline void account_release(struct calls *calls, struct task *task, struct open_call *open)
{
	account_unlink(calls, task, open);
	open->below = calls->spare;
	calls->spare = open;
}

/* account_pop() for a steady call that is complete. */
static inline void account_pop_steady(struct calls *calls, struct task *task, uint64_t now)
{
	struct open_call *open = task->top, *below = open->below;
	struct call *call = &open->call;
	size_t state = call->in_interrupt ? STATE_INTERRUPT : STATE_RUNNING;
	uint64_t owed = open->owed_ps + calls->inner_cost_ps, removed = open->removed.ns[state];
	uint64_t self = now - call->start - removed - open->inner.ns[state];
	uint64_t paid = MIN(owed / PSEC_PER_NSEC, self);
	uint64_t duration = now - call->start - removed - paid;

	if (below) {
		below->removed.ns[state] += removed + paid;
		below->owed_ps += owed - paid * PSEC_PER_NSEC + calls->outer_cost_ps;
		below->inner.ns[state] += duration;
		below->call.descendants += 1 + call->descendants;
	}
	if (open->shown && !open->too_short && duration >= calls->min_time) {
		if (call->parent)
			call->parent->own.ns[state] += duration;
		if (open->same)
			open->same->call.outermost.ns[state] += duration;
		call->ending = CALL_COMPLETE;
		call->end = now;
		call->duration = call->time.ns[state] = duration;
		call->self = self - paid;
		call->own.ns[state] = duration - call->own.ns[state];
		call->outermost.ns[state] = duration - call->outermost.ns[state];
		if (calls->ops->end)
			calls->ops->end(calls->context, call);
	}
	call->time.ns[state] = call->own.ns[state] = call->outermost.ns[state] = 0;
	open->inner.ns[state] = open->removed.ns[state] = open->owed_ps = 0;
	account_release(calls, task, open);
}

#endif
