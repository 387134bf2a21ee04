/* SPDX-License-Identifier: GPL-2.0 */
/* A task or an interrupt, and what it was doing. */
#ifndef XTRACE_VIEW_EXPLAIN_ACTOR_H
#define XTRACE_VIEW_EXPLAIN_ACTOR_H

#include "calls/call.h"
#include "view/path.h"

/* Its bytes are a key. All zero is nobody. */
struct actor {
	char name[16]; /* a task's, padded with zeros */
	uint32_t id;   /* a tid; in STATE_INTERRUPT, an XTRACE_INTERRUPT() */
	uint32_t state;
	const struct path *path; /* equal ones are the same; NULL if no call was recorded */
};

struct actor actor_of_task(const char *name, uint32_t tid);
/* @by is XTRACE_WAKE_*. It tells the kind of an @interrupt that is 0. */
struct actor actor_of_interrupt(uint32_t interrupt, unsigned int by);

/* "jbd2/vda-8", "softirq TIMER"; and the same with a task's id. Not escaped. */
const char *actor_name(const struct recording *recording, const struct actor *actor,
		       char text[PAUSE_CAUSE_SIZE]);
const char *actor_label(const struct recording *recording, const struct actor *actor,
			char text[PAUSE_CAUSE_SIZE]);

static inline bool actor_is_interrupt(const struct actor *actor)
{
	return actor->state == STATE_INTERRUPT;
}

static inline bool actor_is_idle(const struct actor *actor)
{
	return !actor_is_interrupt(actor) && !actor->id;
}

static inline bool actor_is_nobody(const struct actor *actor)
{
	return !actor->id && !*actor->name;
}

/* Whatever they were doing. A task stays the same under a new name. */
bool actors_are_one(const struct actor *a, const struct actor *b);

#endif
