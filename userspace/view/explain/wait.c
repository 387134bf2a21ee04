// SPDX-License-Identifier: GPL-2.0
/*
 * While a task sleeps, the critical path is whatever its waker does up to the wake-up; and while
 * that one sleeps, its waker in turn. Each moment of the wait belongs to the last task that the
 * path reaches. An interrupt is a link too, but takes no time from the task that it wakes.
 */
#include "view/explain/wait.h"

#include "base/memory.h"

/* It bounds the recursion. A wait that is passed on more often stays with the last that is seen. */
#define LONGEST_CHAIN 4096

struct walk {
	const struct spans *spans;
	struct culprit *culprits;
};

/* The part of the wait that is being followed, and how far it has come. */
struct window {
	uint64_t from, to;
	unsigned int depth;
};

static uint64_t follow_waker(struct walk *walk, span_number number, struct window window,
			     bool has_sleeper);

static uint64_t length_of(struct window window)
{
	return window.to > window.from ? window.to - window.from : 0;
}

static struct window overlap(struct window window, const struct span *span)
{
	return (struct window){ MAX(window.from, span->start), MIN(window.to, span->end),
				window.depth };
}

static struct window deeper(struct window window)
{
	window.depth++;
	return window;
}

static void blame(struct walk *walk, enum role role, const struct actor *actor,
		  struct window window, uint64_t own)
{
	uint64_t through = length_of(window);

	if (through)
		walk->culprits = culprits_add(walk->culprits, role, actor,
					      (struct blame){ through, own,
							      (double)through * window.depth });
}

/* Those that ran on a CPU, from @number back. */
static void follow_cpu(struct walk *walk, enum role role, span_number number, struct window window)
{
	const struct span *span;

	for (; (span = spans_find(walk->spans, number)) && span->end > window.from;
	     number = span->because) {
		struct window part = overlap(window, span);
		struct actor actor = span->actor;

		if (role == ROLE_RAN_INSTEAD)
			actor.path = NULL;
		if (role == ROLE_RAN_INSTEAD || !actor_is_idle(&actor))
			blame(walk, role, &actor, part,
			      role == ROLE_RAN_INSTEAD ? length_of(part) : 0);
	}
}

/* These two return how much of @window they have found an owner for. */
static uint64_t follow_task(struct walk *walk, span_number number, struct window window)
{
	const struct span *span;
	uint64_t found = 0;

	for (; (span = spans_find(walk->spans, number)) && span->end > window.from;
	     number = span->earlier) {
		struct window part = overlap(window, span);
		uint64_t own = length_of(part);

		found += own;
		if (own && span->actor.state == STATE_SLEEPING)
			own -= follow_waker(walk, span->because, deeper(part), true);
		else if (own && span->actor.state == STATE_RUNNABLE)
			follow_cpu(walk, ROLE_IN_CHAIN, span->because, deeper(part));
		blame(walk, ROLE_IN_CHAIN, &span->actor, part, own);
	}
	return found;
}

static uint64_t follow_waker(struct walk *walk, span_number number, struct window window,
			     bool has_sleeper)
{
	const struct span *span = spans_find(walk->spans, number), *raiser;
	uint64_t found = 0, own = 0;

	if (!span || span->end < window.from || window.depth > LONGEST_CHAIN)
		return 0;
	if (!actor_is_interrupt(&span->actor))
		return follow_task(walk, number, window);

	raiser = spans_find(walk->spans, span->because);
	if (raiser)
		found = follow_waker(walk, span->because, deeper(window), has_sleeper);
	if (!has_sleeper)
		own = length_of(window) - found;
	/* Before a task raised it, it is that task which was waited for, known or not. */
	if (raiser && !actor_is_interrupt(&raiser->actor))
		own = MIN(own, length_of((struct window){ raiser->end, window.to }));
	blame(walk, ROLE_IN_CHAIN, &span->actor, window, own);
	return found + own;
}

struct wait wait_of(const struct history *history, const struct pause *pause)
{
	struct wait wait = { pause->state, pause->start, pause->end };
	bool woken = pause->state == STATE_SLEEPING && pause->woken;

	if (woken && pause->woken_by == XTRACE_WAKE_BY_TASK)
		wait.ended_by = actor_of_task(pause->waker.name, pause->waker.tid);
	else if (woken || pause->state == STATE_INTERRUPT)
		wait.ended_by = actor_of_interrupt(pause->interrupt, pause->woken_by);
	if (woken || pause->state == STATE_RUNNABLE)
		wait.lead = history_lead(history, pause->thread->key, pause->state);
	return wait;
}

struct culprit *wait_follow(const struct wait *wait, const struct history *history,
			    struct culprit *culprits)
{
	struct walk walk = { &history->spans, culprits };
	struct window window = { wait->start, wait->end };
	const struct span *span;

	if (wait->state == STATE_INTERRUPT) {
		blame(&walk, ROLE_INTERRUPTED, &wait->ended_by, window, 0);
	} else if (wait->state == STATE_SLEEPING) {
		blame(&walk, ROLE_WAKER, &wait->ended_by, window, 0);
		follow_waker(&walk, wait->lead, window, false);
	} else if (wait->state == STATE_RUNNABLE) {
		for (span = spans_find(walk.spans, wait->lead);
		     span && span->actor.state == STATE_RUNNABLE && span->end > window.from;
		     span = spans_find(walk.spans, span->earlier))
			follow_cpu(&walk, ROLE_RAN_INSTEAD, span->because, overlap(window, span));
	}
	return walk.culprits;
}
