/* SPDX-License-Identifier: GPL-2.0 */
/* The two events of ftrace from which Perfetto makes its tables "sched" and "thread_state". */
#ifndef XTRACE_EXPORT_PERFETTO_FTRACE_H
#define XTRACE_EXPORT_PERFETTO_FTRACE_H

#include "export/perfetto/packets.h"
#include "export/tracks.h"

/* Perfetto refuses a whole trace that has events of a later one. */
#define FTRACE_MAX_CPUS 1024

/* As in Linux 4.4, which is what Perfetto assumes of a trace that names no kernel. */
enum ftrace_state {
	FTRACE_RUNNABLE = 0,
	FTRACE_SLEEPING = 0x1,
	FTRACE_BLOCKED = 0x2,
	FTRACE_DEAD = 0x10,
	/* Perfetto has no such state. This is "N", which no task is ever in by itself. */
	FTRACE_UNKNOWN = 0x400,
};

/* In both, NULL and the idle tasks become pid 0, which Perfetto draws as nothing. */
struct ftrace_switch {
	uint64_t time;
	uint32_t cpu;
	enum ftrace_state prev_state;
	const struct track *next;
};

struct ftrace_waking {
	uint64_t time;
	uint32_t cpu;
	unsigned int by;	   /* XTRACE_WAKE_* */
	const struct track *waker; /* for an interrupt, the task that it landed on */
	bool is_current;	   /* an earlier switch on @cpu has made that its task */
};

struct ftrace *ftrace_open(struct packets *packets);
void ftrace_close(struct ftrace *ftrace);

/* In any order, but for a CPU's switches of one moment. */
void ftrace_add_switch(struct ftrace *ftrace, const struct ftrace_switch *event);
void ftrace_add_waking(struct ftrace *ftrace, const struct ftrace_waking *event,
		       const struct track *woken, uint32_t target_cpu);

#endif
