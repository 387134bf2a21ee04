/* SPDX-License-Identifier: GPL-2.0 */
/* What pairing makes of records. All times are nanoseconds since the recording began. */
#ifndef XTRACE_CALLS_CALL_H
#define XTRACE_CALLS_CALL_H

#include "decode/value.h"

/* When a task's calls nest deeper than this, those that are open become incomplete. */
#define CALLS_MAX_DEPTH 4096

enum state {
	STATE_RUNNING,
	STATE_SLEEPING,
	STATE_RUNNABLE,
	STATE_INTERRUPT,
	NR_KNOWN_STATES,
	/* Only around a call that met a trigger: the records of that time have been overwritten. */
	STATE_UNKNOWN = NR_KNOWN_STATES,
	NR_STATES
};

/* "running", "sleeping", "runnable", "interrupt", "unknown" */
const char *state_name(enum state state);

/* Time by state. What an interrupt's handler calls is STATE_INTERRUPT too. */
struct split {
	uint64_t ns[NR_STATES];
};

static inline uint64_t split_sum(const struct split *split)
{
	return split->ns[STATE_RUNNING] + split->ns[STATE_SLEEPING] + split->ns[STATE_RUNNABLE] +
	       split->ns[STATE_INTERRUPT] + split->ns[STATE_UNKNOWN];
}

/*
 * Pairing has often just stored one word of a split. A load that is wider than that store must
 * wait until it has reached the cache, so these read a word at a time.
 */
static inline uint64_t split_word(const struct split *split, enum state state)
{
	return *(const volatile uint64_t *)&split->ns[state];
}

static inline void split_copy(struct split *to, const struct split *from)
{
	to->ns[STATE_RUNNING] = split_word(from, STATE_RUNNING);
	to->ns[STATE_SLEEPING] = split_word(from, STATE_SLEEPING);
	to->ns[STATE_RUNNABLE] = split_word(from, STATE_RUNNABLE);
	to->ns[STATE_INTERRUPT] = split_word(from, STATE_INTERRUPT);
	to->ns[STATE_UNKNOWN] = split_word(from, STATE_UNKNOWN);
}

static inline void split_add(struct split *sum, const struct split *part)
{
	sum->ns[STATE_RUNNING] += split_word(part, STATE_RUNNING);
	sum->ns[STATE_SLEEPING] += split_word(part, STATE_SLEEPING);
	sum->ns[STATE_RUNNABLE] += split_word(part, STATE_RUNNABLE);
	sum->ns[STATE_INTERRUPT] += split_word(part, STATE_INTERRUPT);
	sum->ns[STATE_UNKNOWN] += split_word(part, STATE_UNKNOWN);
}

static inline void split_subtract(struct split *rest, const struct split *part)
{
	for (int state = 0; state < NR_STATES; state++)
		rest->ns[state] -= part->ns[state];
}

struct thread {
	uint32_t key; /* tells apart those that share a tid: idle tasks, hidden ones */
	uint32_t tid; /* it and @name can change, by exec */
	uint32_t pid;
	char name[17]; /* any bytes: escape it */
	uint32_t cpu;  /* where it runs, or last ran */
	uint32_t run;  /* how often it has been switched out */
	bool exited;   /* at its end: it is known to be dead */
	void *data;    /* the consumer's; NULL at first */
};

enum call_ending {
	CALL_OPEN,
	CALL_COMPLETE,
	/* The rest are incomplete: start and end bound what was seen, and no time is valid. */
	CALL_NO_ENTRY, /* it began unseen */
	CALL_NO_EXIT,  /* it ended unseen, or its function was turned off */
	CALL_LOST,     /* records were lost, or its task ran unwatched */
	CALL_TASK_EXITED,
	CALL_UNFINISHED,   /* still open when the recording ends */
	CALL_OUT_OF_RANGE, /* it crosses an end of --time */
	CALL_TOO_DEEP,
};

/* "complete", "no-entry", ... */
const char *call_ending_name(enum call_ending ending);

/*
 * Narrowing hides calls, and changes no number of those that are shown. A consumer
 * never sees a hidden call: @parent and @depth pass over them.
 */
struct call {
	const struct recorded_function *function;
	struct thread *thread;
	struct call *parent;  /* or NULL */
	union {		      /* the consumer's */
		void *data;   /* NULL at first */
		size_t index; /* 0 at first */
		double real;
	};
	uint64_t serial; /* grows with each call begun; the same in every pass */
	uint64_t start;
	const struct capture *arguments; /* or NULL */
	const struct capture *planned;	 /* its values and its stack; or NULL */
	uint32_t id;			 /* of @function */
	uint32_t cpu;			 /* where it began */
	uint32_t depth;			 /* 0 if it has no parent */
	bool in_interrupt;		 /* it began in a handler */
	bool tail_called;
	bool reopened; /* it was open at the start of --time, which @start now is */
	bool continued; /* a program's call that was cut off, and is incomplete: count it only once */

	/* From here on, valid once it has ended; or from its beginning, with calls_ops.foresee. */
	bool triggered;	   /* only ever known with foresee; see also MARK_TRIGGER */
	bool has_children; /* only known with foresee: a shown call, pause or mark lies inside it */
	enum call_ending ending;
	uint64_t end;
	uint64_t duration;	      /* end - start, less the tracer's cost if that is taken out */
	uint64_t self;		      /* less the calls that it made, shown or not */
	struct split time;	      /* adds up to @duration */
	const struct capture *result; /* or NULL */

	/* Valid only once it has ended. */
	struct split own;	/* @time, less that of the complete calls shown inside it */
	struct split outermost; /* @time, less what inner calls of the same function have had */
	uint64_t descendants;	/* calls made inside it and --time, shown or not */
};

/* Whether it runs on another kernel stack than its parent, as all does that an interrupt calls. */
bool call_changes_stack(const struct call *call, const struct recording *recording);

/* The callers that --stack has logged, the nearest first. Returns how many. */
size_t call_stack(const struct call *call, const struct recording *recording,
		  const struct caller *callers[XTRACE_MAX_CALLERS]);
/*
 * The names of who called it, the innermost first: by its stack if that was logged, and else by
 * the recorded calls around it, shown or not. Returns how many.
 */
size_t call_callers(const struct call *call, const struct recording *recording,
		    const char *names[XTRACE_MAX_CALLERS]);

/* A stretch in which a thread did not run its own code. Nested interrupts count as one. */
struct pause {
	struct thread *thread;
	struct call *call; /* the innermost that is open around it, or NULL */
	enum state state;
	uint64_t start;
	uint64_t end;
	/* STATE_SLEEPING */
	bool blocked;	       /* uninterruptibly */
	bool woken;	       /* the wake-up was seen, so that the next two are valid */
	unsigned int woken_by; /* XTRACE_WAKE_* */
	struct thread waker;   /* for an interrupt, the task that it happened to land on */
	/* The XTRACE_INTERRUPT() that was handled, or that ended the sleep. */
	uint32_t interrupt;
};

/* These three give text that is not escaped. */
#define PAUSE_CAUSE_SIZE 64
/* "interrupt virtio0-req.0", "softirq NET_RX"; "irq 11" if it has no name. */
const char *interrupt_name(const struct recording *recording, uint32_t interrupt,
			   char text[PAUSE_CAUSE_SIZE]);
/* "kworker/0:1 (12)" */
const char *task_name(const char *name, uint32_t tid, char text[PAUSE_CAUSE_SIZE]);
/* One of those; "an interrupt" or "a softirq" if it is not known which; or "". */
const char *pause_cause(const struct recording *recording, const struct pause *pause,
			char text[PAUSE_CAUSE_SIZE]);

enum mark_kind {
	MARK_EVENT,   /* logged by the traced code */
	MARK_TRIGGER, /* comes just after the end of the call that met it */
	MARK_OFF,     /* a function is no longer recorded */
	MARK_LOSS,    /* a CPU's records are missing before this moment */
	MARK_TRACEPOINT,
};

struct mark {
	enum mark_kind kind;
	uint64_t time;
	uint32_t cpu;
	struct thread *thread; /* EVENT, TRIGGER and TRACEPOINT; else NULL */
	struct call *call;     /* the innermost that is open in @thread, or NULL */
	const struct recorded_function *function; /* TRIGGER and OFF; or the tracepoint */
	const struct capture *planned;		  /* TRACEPOINT: its arguments, or NULL */
	unsigned int detail; /* XTRACE_TRIGGER_*, XTRACE_OFF_* or XTRACE_STRING_CUT */
	const void *data;    /* EVENT */
	size_t size;
	uint64_t lost; /* LOSS: how many; 0 if they were overwritten or the file is damaged */
	/* TRIGGER: the call that met it, if that was complete. */
	bool has_call;
	uint64_t call_serial;
	uint64_t call_start;
	uint64_t call_duration;
};

#endif
