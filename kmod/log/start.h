/* SPDX-License-Identifier: GPL-2.0 */
/*
 * When the calls began that a trigger will judge, or that have met a condition.
 * A lane has a table of starts, with one place for each stack. A call that finds its place taken,
 * by an outer call or by another stack, keeps its start in a return hook instead.
 */
#ifndef XTRACE_LOG_START_H
#define XTRACE_LOG_START_H

#include <linux/hash.h>
#include <linux/sched.h>

#define START_BITS 10

struct start {
	unsigned long sp;	/* the call's stack pointer, or 0 if the place is free */
	u64 time;
} ____cacheline_aligned;

static inline struct start *start_of(struct start *table, unsigned long sp)
{
	return &table[hash_32(sp / THREAD_SIZE, START_BITS)];
}

/* The caller sets the time. A start with the same @sp is that of a call which ended unseen. */
static inline bool start_claim(struct start *start, unsigned long sp)
{
	unsigned long holder = READ_ONCE(start->sp);

	return holder == sp || (!holder && !cmpxchg(&start->sp, 0, sp));
}

/* One that is older than @since was left by an earlier call. */
static inline bool start_is_held(const struct start *start, unsigned long sp, u64 since)
{
	return READ_ONCE(start->sp) == sp && start->time >= since;
}

static inline void start_release(struct start *start)
{
	/* Pairs with start_claim(): the time is read before the next holder writes it. */
	smp_store_release(&start->sp, 0);
}

/* For a call that is left out: its exit must not find what an earlier one has left there. */
static inline void start_disown(struct start *table, unsigned long sp)
{
	struct start *start = start_of(table, sp);

	if (READ_ONCE(start->sp) == sp)
		start_release(start);
}

/* @task is about to run unseen, or never again, so a call on its stack may end unseen. */
static inline void start_forget(struct start *table, const struct task_struct *task)
{
	unsigned long stack = (unsigned long)task->stack;
	struct start *start = start_of(table, stack);

	if (READ_ONCE(start->sp) - stack < THREAD_SIZE)
		start_release(start);
}

#endif
