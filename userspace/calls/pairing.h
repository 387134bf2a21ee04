/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The state of one pass. Each of its files calls only those below it:
 *
 *   slices.c    several passes at once, each over a slice of time
 *   pass.c      reads the stream, and keeps to --time
 *   fast.c      does what stack.c would, for the records that fit a task's stack at once
 *   scheduler.c tells of every task's switches and wake-ups
 *   tasks.c     who runs where, and why not
 *   stack.c     which record begins or ends which call
 *   account.c   a call's numbers, and whether the consumer is told of it
 */
#ifndef XTRACE_CALLS_PAIRING_H
#define XTRACE_CALLS_PAIRING_H

#include "base/hash.h"
#include "base/memory.h"
#include "calls/calls.h"
#include "decode/stream.h"

struct foresight;

enum jump {
	JUMP_NONE,
	JUMP_TAIL,   /* it ends with its callee */
	JUMP_HOOKED, /* it ends with a RETURN */
};

struct open_call {
	/* Until it ends, call.own and call.outermost sum up what is to be taken from them. */
	struct call call;
	struct open_call *below; /* on its task's stack, or among the spare ones */
	struct open_call *same;	 /* the nearest shown call of its function around it */
	struct capture *arguments, *planned, *foreseen_result;
	uint32_t frame;
	enum jump jump;
	bool shown;
	bool too_short; /* for --min-time: it counts as a level, but the consumer is not told of it */
	bool turned_off;
	bool resumed;	     /* a program's call that began while its task was not followed */
	bool caught;	     /* it is known to meet a trigger, so no gap in the records ends it */
	bool inherited;	     /* it began before this pass's slice, so its sums are not whole */
	bool settled;	     /* no longer steady: see account.h */
	struct split paused; /* its task's, at its start; valid once it is settled */
	struct split inner;  /* the time of the complete calls inside it */

	struct split removed; /* the tracer's cost that has been taken out of those */
	uint64_t owed_ps;     /* what is yet to be taken out of its own time */

	uint64_t number; /* only for foresight: how many were announced before it */
};

static inline struct open_call *open_call_of(struct call *call)
{
	return (struct open_call *)call;
}

struct finished_call {
	const struct recorded_function *function;
	uint64_t serial, start, duration;
};

struct call_place {
	uint32_t id, frame;
};

#define NR_FINISHED 32

struct task {
	struct thread thread;
	bool shown;
	struct open_call *top;
	unsigned int depth;
	uint64_t seen; /* when it last logged anything */

	struct stream_strand *strand; /* NULL unless it is running */
	bool left;		      /* its run ended with a LEAVE, at @seen */
	unsigned int left_how;
	struct split paused;	/* all along; the running part stays 0 */
	struct pause wake;	/* the last one; it came at wake.end */
	struct pause interrupt; /* the outermost, while @irq_depth is not 0 */
	unsigned int irq_depth;

	/* Calls that were given up, whose exits must not count them a second time. */
	struct call_place *forgotten;
	size_t nr_forgotten;
	uint64_t gave_up;		/* when it last did so */
	struct finished_call *finished; /* by id, for a TRIGGER to refer to; NULL at first */
	UT_hash_handle hh;
};

/* A trigger judges by the clock, so the duration is the clock's too. */
static inline void task_note_finished(struct task *task, const struct call *call, uint64_t end)
{
	task->finished = task->finished ?: xcalloc(NR_FINISHED, sizeof(*task->finished));
	task->finished[call->id % NR_FINISHED] = (struct finished_call){ call->function,
									 call->serial, call->start,
									 end - call->start };
}

/* All that is left to know of a call that has ended, but for its sums. */
struct call_end {
	struct open_call *open;
	uint64_t now;
	struct split paused; /* its task's */
};

/* The end of an inherited call, with copies of what it points to. */
struct deferred_end {
	struct call_end end;
	struct thread thread;
	struct capture *result;
};

struct function_state {
	const struct recorded_function *function; /* NULL until it is first met */
	uint32_t nr_open;			  /* in all tasks */
	bool shown;
	bool of_kernel; /* it has been met, and is no program's */
};

enum phase {
	BEFORE_RANGE,
	IN_RANGE,
	AFTER_RANGE
};

struct calls {
	struct stream stream;
	struct recording *recording;
	const struct calls_options *options;
	const struct calls_ops *ops;
	void *context;
	/* Fills in how a call will end, as it begins; or NULL. */
	void (*foresee)(struct foresight *foresight, struct open_call *open);
	struct foresight *foresight;

	uint32_t slack;	     /* how much lower an exit's frame may be */
	uint32_t deepest;    /* the greatest depth that is shown */
	uint32_t stack_size; /* the least that a task has */
	bool takes_fast_path;
	bool announces; /* there is something to do as a shown call begins */
	uint64_t min_time;
	/* What a kernel's call costs inside itself and in its caller; 0 unless that is taken out. */
	uint64_t inner_cost_ps, outer_cost_ps;
	uint64_t extra_cost_ps; /* of the COST records since @first_serial */
	bool runs_ahead;	/* the fast path need not wait for other strands */
	enum phase phase;
	uint64_t now;
	uint64_t serial, first_serial;
	uint64_t nr_of_program; /* calls since @first_serial */
	uint64_t end_clock;	/* of --time */
	uint64_t last_gap;	/* when records were last missing on some CPU */
	struct deferred_end *deferred;
	size_t nr_deferred;
	struct task *tasks;
	struct function_state *functions;
	uint32_t nr_ids;
	struct open_call *spare;
	struct capture *result; /* room for that of the calls that are ending */
};

static inline struct task *pairing_find_task(const struct calls *calls, uint32_t key)
{
	struct task *task;

	HASH_FIND(hh, calls->tasks, &key, sizeof(key), task);
	return task;
}

static inline bool call_is_too_short(const struct call *call, const struct calls_options *options)
{
	return (call->ending == CALL_COMPLETE ? call->duration : call->end - call->start) <
	       options->min_time;
}

/* Such a frame is on the innermost call's stack, so it is no open call's. */
static inline bool frame_is_just_below(const struct calls *calls, uint32_t frame,
				       uint32_t innermost)
{
	return innermost - frame - 1 < calls->stack_size / 2;
}

#endif
