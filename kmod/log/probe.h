/* SPDX-License-Identifier: GPL-2.0 */
/* Probes, and the functions that they are on. select/ makes them, and log/ acts on them. */
#ifndef XTRACE_LOG_PROBE_H
#define XTRACE_LOG_PROBE_H

#include <linux/list.h>
#include <xtrace/netlink.h>
#include <xtrace/plan.h>

#include "arch/lanes.h"

/* Selection 0 is the global one, whose probes never log. A recording's has its lane's number. */
#define GLOBAL		0
#define NR_SELECTIONS	(1 + XTRACE_MAX_RECORDINGS)

/*
 *          wanted          not wanted              grace period begins
 *   NEW -> OFF ------> ON ------------> DRAINING ----------------------> EXPIRING
 *           ^          |                                                    |
 *           |          | not wanted, and the                                | it ends
 *           |<---------' recording is not running                           v
 *           `---------------------------------------------------------- CLOSING
 *                                 its OFF record is logged
 *
 * A probe that is DRAINING or EXPIRING goes back to ON if it is wanted again, to OFF if its
 * recording stops, and to CLOSING at once if its text is being freed. Those of the global
 * selection stay NEW. select/route.c makes all these changes.
 */
enum probe_state {
	PROBE_NEW,	/* the reader has not been told of it */
	PROBE_OFF,
	PROBE_CLOSING,
	/* These log. */
	PROBE_ON,
	PROBE_DRAINING,	/* but a tail jump to it is hooked, as if it did not */
	PROBE_EXPIRING,
};

/* What the budget estimates that a probe has cost in one period, in picoseconds. */
struct tally {
	struct list_head link;	/* in a struct sample, or empty */
	u64 cost;
	u64 exposure;		/* what it would cost more, were those dropped that it jumps to */
	u64 ticks;		/* that @calls took */
	u32 calls;		/* of which both ends were seen */
};

/* What the quick path can do of a plan. */
#define QUICK_VALUES 4
#define QUICK_OPERATIONS \
	(GENMASK(XTRACE_STEP_SWAP, 0) | BIT(XTRACE_STEP_COMPARE) | BIT(XTRACE_STEP_LOG))

/* One function in one selection. */
struct probe {
	struct probe *next;	/* of the same tracee, by rising @selection */
	struct tracee *tracee;
	u8 selection;
	u8 state;		/* enum probe_state */

	/* What is tested. It is fixed before the recording starts. */
	bool under;		/* a task is watched only while it is inside the function */
	bool roams;		/* it keeps starts, and its lane leaves some CPUs out */
	u8 nr_triggers;
	struct xtrace_trigger *triggers;	/* with times in ticks of the lane's clock */
	u64 logs_since;		/* by that clock; only if probe_keeps_start() */
	struct xtrace_plan *plan;	/* or NULL; it is only as long as its steps */
	bool has_condition;
	bool has_quick_plan;	/* it has only QUICK_OPERATIONS, on registers */

	/* What is captured. It may be replaced while it is being read. */
	struct xtrace_capture capture;

	/* The rest is not read in log/. */
	struct list_head link;	/* in its selection */
	u8 alias;		/* the index of the name that it was chosen by */
	bool selected;		/* else it follows the global selection, or is a leftover */

	/* What is counted. */
	bool dropped;		/* to keep the budget */
	u64 dropped_at;		/* by the lane's clock */
	struct tally tally;
};

/* What code in any context may know of a function. */
struct tracee {
	struct probe *probes;
	const char *names;	/* one after the other; its own comes first */
	unsigned long entry;	/* its fentry site, or 0 */
	u32 id;
	bool logs_argument;	/* its XRay sled asks for the first */
	bool logs_event;	/* it is an xtrace_log_event() */
	bool never_hook;	/* its return address must be left alone */
	bool hooked;		/* its exits are not patched, so a return hook ends each call */

	/* For the quick path. Each is valid for the routes that need it. */
	u8 words;		/* the argument registers that its one lane captures */
	u32 price;		/* the value of a call's COST record */
	struct probe *lone;	/* see lone.c */

	/* See neighbour.c. */
	bool shared;		/* since it was attached, a call has found another ftrace user */
	u8 list_timed;		/* the second in which @list_ns was measured */
	u16 list_ns;
};

/* By id. */
extern struct tracee **xtrace_tracees;

static inline struct tracee *tracee_of(u32 id)
{
	return id < NR_IDS ? READ_ONCE(xtrace_tracees[id]) : NULL;
}

#define for_each_probe(probe, tracee) \
	for (probe = READ_ONCE((tracee)->probes); probe; probe = READ_ONCE(probe->next))

static inline struct probe *probe_find(const struct tracee *tracee, unsigned int selection)
{
	struct probe *probe;

	for_each_probe(probe, tracee)
		if (probe->selection == selection)
			return probe;
	return NULL;
}

static inline bool probe_logs(const struct probe *probe)
{
	/* Pairs with set_state(). */
	return probe && smp_load_acquire(&probe->state) >= PROBE_ON;
}

/* A trigger and --under must see the end of the call itself, whatever it jumps to. */
static inline bool probe_tests_return(const struct probe *probe)
{
	return probe->under || probe->nr_triggers;
}

/* Its exit is logged only if it finds what the entry has left for it. See log/start.h. */
static inline bool probe_keeps_start(const struct probe *probe)
{
	return probe->nr_triggers || probe->has_condition;
}

/* Whether a trampoline can do all that it asks for. */
static inline bool probe_is_bare(const struct probe *probe)
{
	return !probe->nr_triggers && !probe->plan;
}

static inline bool probe_hooks_entry(const struct probe *probe, const struct tracee *tracee)
{
	return tracee->hooked || probe->under || probe->roams;
}

#endif
