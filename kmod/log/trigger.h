/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_TRIGGER_H
#define XTRACE_LOG_TRIGGER_H

#include <linux/irq_work.h>

#include "log/probe.h"
#include "ring/ring.h"

struct lane;

/* A lane's triggers are on its probes. These count them all. */
struct triggers {
	unsigned int count;
	int limit;		/* how many may fire */
	atomic_t fired;
	atomic_t logged;	/* those of @fired whose TRIGGER record is in a ring */
	atomic_t released;	/* by the reader */
	struct irq_work irq_work;
};

void xtrace_triggers_test(struct lane *lane, const struct probe *probe, struct ring *ring,
			  s64 duration, s64 result);

#endif
