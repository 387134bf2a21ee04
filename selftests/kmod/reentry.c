// SPDX-License-Identifier: GPL-2.0
/* "race 1 N" calls reentry_leaf() until a timer on the same CPU has called it N times too. */
#include <linux/hrtimer.h>

#include "subject.h"

#define PERIOD_NS (500 * NSEC_PER_USEC)

static atomic_t calls;
module_param_named(calls, calls.counter, int, 0644);

static struct hrtimer timer;
static unsigned long ticks_left;
static struct task_struct *racer;

SUBJECT void reentry_leaf(void)
{
	atomic_inc(&calls);
}

static notrace enum hrtimer_restart tick(struct hrtimer *unused)
{
	/* If it has been preempted, the call would be another task's. */
	if (current == racer) {
		reentry_leaf();
		WRITE_ONCE(ticks_left, ticks_left - 1);
	}
	hrtimer_forward_now(&timer, PERIOD_NS);
	return ticks_left ? HRTIMER_RESTART : HRTIMER_NORESTART;
}

static notrace void race(unsigned long ticks)
{
	ticks_left = ticks ?: 1;
	racer = current;
	migrate_disable();
	hrtimer_setup(&timer, tick, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&timer, PERIOD_NS, HRTIMER_MODE_REL_PINNED_HARD);
	while (READ_ONCE(ticks_left))
		reentry_leaf();
	hrtimer_cancel(&timer);
	migrate_enable();
}

SUBJECT_ACTION(race, race(value))

static const struct subject_action actions[] = {
	{ "race", run_race },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: a function that interrupts its own tracing");
MODULE_LICENSE("GPL");
