// SPDX-License-Identifier: GPL-2.0
/*
 * A lock that is held for long, and tasks that queue for it in a known order.
 *
 *   mutex_take COUNT, rwsem_take COUNT     while nobody holds it
 *   mutex_hold 1 N, rwsem_hold 1 N         for HOLD_MS, once N tasks have queued
 *   mutex_queue 1 K, rwsem_queue 1 K       as the Kth of those
 *
 * The mutex's holder runs, and the rwsem's sleeps. The holder begins once the last has come.
 */
#include <linux/delay.h>

#include "subject.h"

#define HOLD_MS 400
#define QUEUEING_MS 20

static DEFINE_MUTEX(mutex);
static DECLARE_RWSEM(rwsem);
static DECLARE_WAIT_QUEUE_HEAD(changed);
static atomic_t come;
static unsigned long turn;

SUBJECT void held_take_mutex(void)
{
	mutex_lock(&mutex);
	mutex_unlock(&mutex);
	no_tail_call();
}

SUBJECT void held_take_rwsem(void)
{
	down_write(&rwsem);
	up_write(&rwsem);
	no_tail_call();
}

SUBJECT void held_work(void)
{
	subject_spin(HOLD_MS * NSEC_PER_MSEC);
}

SUBJECT void held_doze(void)
{
	usleep_range(HOLD_MS * USEC_PER_MSEC, HOLD_MS * USEC_PER_MSEC);
	no_tail_call();
}

static notrace void pass_turn(unsigned long to)
{
	WRITE_ONCE(turn, to);
	wake_up_all(&changed);
}

/* The task before has passed its turn on, and may not be asleep on the lock yet. */
static notrace void await_turn(unsigned long place)
{
	wait_event_idle(changed, READ_ONCE(turn) == place);
	msleep(QUEUEING_MS);
	pass_turn(place + 1);
}

static notrace void queue(unsigned long place, void (*take)(void))
{
	atomic_inc(&come);
	wake_up_all(&changed);
	await_turn(place);
	take();
}

static notrace void await_all(unsigned long count)
{
	wait_event_idle(changed, atomic_read(&come) == count);
	atomic_set(&come, 0);
}

/* A waiter spins for as long as the holder runs, so the holder sleeps until they have all queued. */
static notrace void let_them_queue(unsigned long count)
{
	pass_turn(1);
	await_turn(count + 1);
	pass_turn(0);
}

static notrace void run_mutex_hold(unsigned long round, unsigned long count)
{
	await_all(count);
	mutex_lock(&mutex);
	let_them_queue(count);
	held_work();
	mutex_unlock(&mutex);
}

static notrace void run_rwsem_hold(unsigned long round, unsigned long count)
{
	await_all(count);
	down_write(&rwsem);
	let_them_queue(count);
	held_doze();
	up_write(&rwsem);
}

SUBJECT_ACTION(mutex_take, held_take_mutex())
SUBJECT_ACTION(rwsem_take, held_take_rwsem())
SUBJECT_ACTION(mutex_queue, queue(value, held_take_mutex))
SUBJECT_ACTION(rwsem_queue, queue(value, held_take_rwsem))

static const struct subject_action actions[] = {
	{ "mutex_take", run_mutex_take },
	{ "mutex_hold", run_mutex_hold },
	{ "mutex_queue", run_mutex_queue },
	{ "rwsem_take", run_rwsem_take },
	{ "rwsem_hold", run_rwsem_hold },
	{ "rwsem_queue", run_rwsem_queue },
	{}
};

module_subject(actions);
MODULE_DESCRIPTION("xtrace selftests: locks with a holder and a queue");
MODULE_LICENSE("GPL");
