/* SPDX-License-Identifier: GPL-2.0 */
/* Why a task leaves its CPU, and who may wake it. For the module and BPF. */
#ifndef XTRACE_COMMON_TASK_H
#define XTRACE_COMMON_TASK_H

#include <xtrace/record.h>

/* The bits of task_struct.__state. BTF has no macros, so the module asserts these values. */
#define STATE_UNINTERRUPTIBLE	0x0002
#define STATE_DEAD		0x0080
#define STATE_NOLOAD		0x0400
#define STATE_RTLOCK_WAIT	0x1000

/*
 * Returns XTRACE_LEAVE_*, from the arguments of sched_switch. @asked is the state with which
 * the task called schedule(). A pending signal may have set @now back to TASK_RUNNING, or 0.
 */
static inline __attribute__((__always_inline__))
unsigned int leave_reason(_Bool preempted, unsigned int asked, unsigned int now)
{
	if (preempted || !asked || !now)
		return XTRACE_LEAVE_RUNNABLE;
	if (asked & STATE_DEAD)
		return XTRACE_LEAVE_DEAD;
	if ((asked & (STATE_UNINTERRUPTIBLE | STATE_NOLOAD)) == STATE_UNINTERRUPTIBLE ||
	    (asked & STATE_RTLOCK_WAIT))
		return XTRACE_LEAVE_BLOCKED;
	return XTRACE_LEAVE_SLEEPING;
}

/* The softirqs that do what their raiser has left for them: HI, NET_TX to TASKLET. */
#define DEFERRING_SOFTIRQS	0x7dU

#endif
