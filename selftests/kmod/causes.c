// SPDX-License-Identifier: GPL-2.0
/*
 * Requests of which a rare one is slow, for a known reason.
 *
 *   echo sleep|spin|storm|queue COUNT EVERY > /proc/causes
 *
 * makes COUNT requests, and plants the cause in the middle one of each EVERY.
 */
#include <linux/delay.h>
#include <linux/hrtimer.h>
#include <linux/kthread.h>

#include "subject.h"

#define STORM_INTERRUPTS 20

static unsigned int stall_ms = 20;
module_param(stall_ms, uint, 0644);
MODULE_PARM_DESC(stall_ms, "What a planted cause adds to its request");

static struct hrtimer storm_timer;
static bool interrupted;

static DEFINE_PER_CPU(struct task_struct *, hog);

SUBJECT void causes_sleep(void)
{
	usleep_range(stall_ms * USEC_PER_MSEC, stall_ms * USEC_PER_MSEC);
	no_tail_call();
}

SUBJECT void causes_spin(void)
{
	subject_spin(stall_ms * NSEC_PER_MSEC);
}

static notrace enum hrtimer_restart storm_interrupt(struct hrtimer *timer)
{
	subject_spin(stall_ms * NSEC_PER_MSEC / STORM_INTERRUPTS);
	WRITE_ONCE(interrupted, true);
	return HRTIMER_NORESTART;
}

SUBJECT void causes_storm(void)
{
	migrate_disable();
	for (int i = 0; i < STORM_INTERRUPTS; i++) {
		WRITE_ONCE(interrupted, false);
		hrtimer_start(&storm_timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
		while (!READ_ONCE(interrupted))
			barrier();
	}
	migrate_enable();
	no_tail_call();
}

/* Takes its CPU for one stall each time that it is woken. */
static notrace int hog_thread(void *unused)
{
	for (;;) {
		set_current_state(TASK_IDLE);
		if (kthread_should_stop())
			break;
		schedule();
		subject_spin(stall_ms * NSEC_PER_MSEC);
	}
	__set_current_state(TASK_RUNNING);
	return 0;
}

SUBJECT void causes_queue(void)
{
	migrate_disable();
	if (this_cpu_read(hog))
		wake_up_process(this_cpu_read(hog));
	schedule();
	migrate_enable();
	no_tail_call();
}

SUBJECT void causes_lookup(void)
{
	subject_spin(5 * NSEC_PER_USEC);
}

/* The largest part of a typical request, and never the cause. */
SUBJECT void causes_compute(void)
{
	subject_spin(30 * NSEC_PER_USEC);
}

SUBJECT void causes_commit(void (*cause)(void))
{
	if (cause)
		cause();
	no_tail_call();
}

SUBJECT void causes_request(void (*cause)(void))
{
	causes_lookup();
	causes_compute();
	causes_commit(cause);
	no_tail_call();
}

#define CAUSE(name) \
	SUBJECT_ACTION(name, \
		       causes_request(value && round % value == value / 2 ? causes_##name : NULL))

CAUSE(sleep)
CAUSE(spin)
CAUSE(storm)
CAUSE(queue)

static const struct subject_action actions[] = {
	{ "sleep", run_sleep },
	{ "spin", run_spin },
	{ "storm", run_storm },
	{ "queue", run_queue },
	{}
};

static void stop_hogs(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (per_cpu(hog, cpu))
			kthread_stop(per_cpu(hog, cpu));
}

static int __init causes_init(void)
{
	int cpu, error;

	hrtimer_setup(&storm_timer, storm_interrupt, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);

	for_each_online_cpu(cpu) {
		struct task_struct *task = kthread_run_on_cpu(hog_thread, NULL, cpu, "hog/%u");

		if (IS_ERR(task)) {
			stop_hogs();
			return PTR_ERR(task);
		}
		sched_set_fifo(task);
		per_cpu(hog, cpu) = task;
	}
	error = subject_register(actions);
	if (error)
		stop_hogs();
	return error;
}

static void __exit causes_exit(void)
{
	subject_unregister();
	hrtimer_cancel(&storm_timer);
	stop_hogs();
}

module_init(causes_init);
module_exit(causes_exit);
MODULE_DESCRIPTION("xtrace selftests: planted causes of slow calls");
MODULE_LICENSE("GPL");
