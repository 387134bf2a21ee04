// SPDX-License-Identifier: GPL-2.0
/* Plain calls, with known counts, nesting and times. */
#include <linux/delay.h>

#include "counter.h"
#include "subject.h"

SUBJECT unsigned long subject_leaf(unsigned long value)
{
	return value + 1;
}

SUBJECT unsigned long subject_other(unsigned long value)
{
	return value + 2;
}

SUBJECT void subject_middle(void)
{
	subject_leaf(1);
	subject_leaf(2);
	subject_leaf(3);
	no_tail_call();
}

SUBJECT void subject_outer(void)
{
	subject_middle();
	subject_middle();
	no_tail_call();
}

SUBJECT void subject_recurse(unsigned long depth)
{
	if (depth > 1)
		subject_recurse(depth - 1);
	no_tail_call();
}

SUBJECT void subject_busy(unsigned long us)
{
	subject_spin(us * NSEC_PER_USEC);
}

SUBJECT void subject_sleep(unsigned long us)
{
	usleep_range(us, us);
	no_tail_call();
}

SUBJECT int subject_fail(int error)
{
	return -error;
}

static DECLARE_COMPLETION(gate);

SUBJECT void subject_wait(void)
{
	if (!wait_for_completion_killable(&gate))
		subject_leaf(0);
	no_tail_call();
}

/* Never sleeps, and so holds up every grace period of Tasks RCU until it is killed. */
static notrace void loop(void)
{
	while (!fatal_signal_pending(current))
		barrier();
}

SUBJECT_ACTION(leaf, subject_leaf(round))
SUBJECT_ACTION(other, subject_other(round))
SUBJECT_ACTION(tree, subject_outer())
SUBJECT_ACTION(recurse, subject_recurse(min(value, 200UL)))
SUBJECT_ACTION(busy, subject_busy(value))
SUBJECT_ACTION(sleep, subject_sleep(value))
SUBJECT_ACTION(fail, subject_fail(value))
SUBJECT_ACTION(wait, subject_wait())
SUBJECT_ACTION(wake, complete(&gate))
SUBJECT_ACTION(loop, loop())
SUBJECT_ACTION(idle, barrier())
SUBJECT_ACTION(mono, ktime_get_mono_fast_ns())
SUBJECT_ACTION(distrust, distrust_counter())
SUBJECT_ACTION(warn, WARN(true, "subject: asked to warn\n"))

static const struct subject_action actions[] = {
	{ "leaf", run_leaf },
	{ "other", run_other },
	{ "tree", run_tree },
	{ "recurse", run_recurse },
	{ "busy", run_busy },
	{ "sleep", run_sleep },
	{ "fail", run_fail },
	{ "wait", run_wait },
	{ "wake", run_wake },
	{ "loop", run_loop },
	{ "idle", run_idle },
	{ "mono", run_mono },
	{ "distrust", run_distrust },
	{ "warn", run_warn },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: plain calls");
MODULE_LICENSE("GPL");
