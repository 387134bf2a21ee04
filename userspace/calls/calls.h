/* SPDX-License-Identifier: GPL-2.0 */
/* Pairs a source's records into calls, and hands them to a consumer in the order of time. */
#ifndef XTRACE_CALLS_CALLS_H
#define XTRACE_CALLS_CALLS_H

#include "calls/turn.h"
#include "file/source.h"

/*
 * Any callback may be NULL. Each call gets one @begin and one @end, complete or
 * not, and a thread's calls nest properly. What a callback is given is good only
 * until it returns, but a call stays where it is until its @end, and a thread
 * until its @thread_end. The end of an incomplete call can be announced late: its
 * time is when its thread was last seen.
 */
struct calls_ops {
	void (*begin)(void *context, struct call *call);
	void (*end)(void *context, struct call *call);
	void (*pause)(void *context, const struct pause *pause); /* once it is over */
	void (*mark)(void *context, const struct mark *mark);
	/* In the order of time, even with @any_order; an ENTER comes before the pauses that it ends. */
	void (*turn)(void *context, const struct turn *turn);
	void (*thread_end)(void *context, struct thread *thread);
	/* Tell @begin how the call will end. It takes up to three times as long. Not when live. */
	bool foresee;
	/*
	 * Different threads' calls may come in any order, and so get other serials. That is
	 * much faster where several CPUs were busy at once.
	 */
	bool any_order;

	/*
	 * With these, threads each take a slice of time. Each slice but the first gets an empty
	 * context from @fork. @join adds such a one, which is later than all that it has, to the
	 * consumer's own, and @release frees it. Only for @end and @mark, with @any_order; and
	 * then serials mean nothing.
	 */
	void *(*fork)(const void *context);
	void (*join)(void *context, void *part);
	void (*release)(void *part);
};

/* All zero shows everything. */
struct calls_options {
	bool (*shows)(const void *context, const struct recorded_function *function);
	const void *shows_context;
	/* Hides the calls of which it is false. It is given them as with calls_ops.foresee. */
	bool (*keeps)(const void *context, const struct call *call);
	const void *keeps_context;
	const uint32_t *pids; /* processes or threads */
	size_t nr_pids;
	bool *pids_seen; /* if not NULL, set for each of those that a task has */
	uint64_t min_time;
	unsigned int depth; /* how many levels to show */
	uint64_t from;
	uint64_t to;	       /* 0 for the end */
	bool compensate;       /* take the tracer's cost out of durations */
	bool split_tail_calls; /* end a call at its tail jump, as llvm-xray does */
	/* If not NULL, the caller's thread tells it often how much of a pass is done, from 0 to 1. 1 is the end. */
	void (*progress)(double done);
};

/* One whole pass. It can be made again, with the same result. */
void calls_read(struct source *source, const struct calls_options *options,
		const struct calls_ops *ops, void *context);

/* The same in steps, for a live source. @ops and @options must outlive it. */
struct calls;

struct calls *calls_open(struct source *source, const struct calls_options *options,
			 const struct calls_ops *ops, void *context);
/* Goes through the records from before this reading of the recording's clock. */
void calls_advance(struct calls *calls, uint64_t clock);
/* Ends the calls that are still open, and frees @calls. */
void calls_close(struct calls *calls);

#endif
