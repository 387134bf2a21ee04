/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the scheduler does, to watched tasks and to others alike. Only --time narrows it. A
 * recording without XTRACE_RECORD_SCHEDULER has it only of the watched tasks.
 */
#ifndef XTRACE_CALLS_TURN_H
#define XTRACE_CALLS_TURN_H

#include "base/parse.h"
#include "calls/call.h"

/*
 * A wake-up can be logged while its task is still on the way to sleep. One that is much
 * older than the LEAVE belongs to an earlier wait, which never got as far as sleeping.
 */
#define EARLY_WAKE_NS (10 * NSEC_PER_MSEC)

enum turn_kind {
	TURN_ENTER, /* @task runs from now on; if it did already, it may have a new name */
	TURN_LEAVE, /* @key stops running. @detail: XTRACE_LEAVE_*, but never UNWATCHED */
	TURN_WAKE,  /* @key is woken by @task, or by @interrupt on it. @detail: XTRACE_WAKE_* */
	TURN_WOKEN, /* a WAKE that may have been told already; its @time and @cpu are that one's */
	TURN_FORK,  /* the task that runs has made @key */
	TURN_MIGRATE, /* @key is moved to the queue of CPU @detail */
	TURN_RAISE,   /* softirq @detail is raised by @interrupt, or if that is 0 by the task */
	TURN_TICK,    /* an interrupt lands on a watched task */
	TURN_GAP,     /* what ran on @cpu is not known, from its last turn to its next ENTER */
};

struct calls;
struct open_call;

struct turn {
	enum turn_kind kind;
	uint64_t time;
	uint32_t cpu; /* below FILE_MAX_CPUS */
	uint32_t key; /* as in struct thread */
	unsigned int detail;
	uint32_t interrupt;		/* XTRACE_INTERRUPT(), or 0 */
	const struct xtrace_task *task; /* its name need not end in a NUL */

	/* Private. */
	const struct calls *calls;
	const struct open_call *top;
};

/*
 * The calls that are open in the task that runs, or that enters, and began no later than @since:
 * either a handler's, or the task's own. Only -f hides any. Of more than @most, it gives the
 * innermost. The innermost comes first. Returns how many.
 */
size_t turn_path(const struct turn *turn, bool in_interrupt, uint64_t since,
		 const struct recorded_function **functions, size_t most);

/* Whether some CPU has lost, or overwritten, its records of this moment. */
bool turn_is_in_gap(const struct turn *turn);
/* Since when every turn of every CPU has been told. UINT64_MAX if some are missing even now. */
uint64_t turn_told_since(const struct turn *turn);

#endif
