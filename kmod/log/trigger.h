/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_TRIGGER_H
#define XTRACE_LOG_TRIGGER_H

#include <linux/irq_work.h>

#include "log/probe.h"
#include "log/start.h"
#include "ring/ring.h"

struct lane;

/* A call that has met a trigger. */
struct catch {
	char function[64];
	struct xtrace_trigger trigger;
	u64 start, end;
	char task[TASK_COMM_LEN];
	pid_t tid;
};

/* The bits of triggers.catch_state. */
enum { CATCH_TAKEN, CATCH_WHOLE };

/* A lane's triggers are on its probes. These count them all. */
struct triggers {
	unsigned int count;
	int limit;		/* how many may fire */
	atomic_t fired;
	atomic_t logged;	/* those of @fired whose TRIGGER record is in a ring */
	atomic_t released;	/* by the reader */
	atomic64_t earliest;	/* for xtrace_status.caught_start */
	struct irq_work irq_work;
	/* For the worker. What fires before the worker has taken it is only counted. */
	struct catch catch;
	unsigned long catch_state;
	struct start *starts;
	bool has_conditions;	/* they use @starts too */
};

static inline bool trigger_is_met(const struct xtrace_trigger *trigger, s64 duration, s64 result)
{
	switch (trigger->kind) {
	case XTRACE_TRIGGER_SLOWER:
		return duration > trigger->value;
	case XTRACE_TRIGGER_INT:
		return (u32)result == (u32)trigger->value;
	default:
		return result == trigger->value;
	}
}

/* The first of @probe's that a call of @duration ticks meets, or NULL. */
static inline const struct xtrace_trigger *trigger_met(const struct probe *probe, s64 duration,
						       struct arch_regs *regs)
{
	const struct xtrace_trigger *trigger = probe->triggers;

	for (; trigger < probe->triggers + probe->nr_triggers; trigger++)
		if (trigger_is_met(trigger, duration, (long)arch_result(regs, 0)))
			return trigger;
	return NULL;
}

void xtrace_trigger_fire(struct lane *lane, struct ring *ring, const struct tracee *tracee,
			 const struct xtrace_trigger *trigger, const struct xtrace_caught *call);

#endif
