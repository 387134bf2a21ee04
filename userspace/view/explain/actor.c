// SPDX-License-Identifier: GPL-2.0
#include "view/explain/actor.h"

#include <string.h>

#define NUMBER_UNKNOWN XTRACE_INTERRUPT_NUMBER(~0U)

struct actor actor_of_task(const char *name, uint32_t tid)
{
	struct actor actor = { .id = tid };

	memcpy(actor.name, name, strnlen(name, sizeof(actor.name)));
	return actor;
}

struct actor actor_of_interrupt(uint32_t interrupt, unsigned int by)
{
	unsigned int kind = by == XTRACE_WAKE_BY_SOFTIRQ ? XTRACE_IRQ_SOFT : XTRACE_IRQ_DEVICE;

	return (struct actor){ .id = interrupt ?: XTRACE_INTERRUPT(kind, NUMBER_UNKNOWN),
			       .state = STATE_INTERRUPT };
}

const char *actor_name(const struct recording *recording, const struct actor *actor,
		       char text[PAUSE_CAUSE_SIZE])
{
	if (!actor_is_interrupt(actor))
		return task_name(actor->name, XTRACE_TID_HIDDEN, text);
	if (XTRACE_INTERRUPT_NUMBER(actor->id) != NUMBER_UNKNOWN)
		return interrupt_name(recording, actor->id, text);
	return XTRACE_INTERRUPT_KIND(actor->id) == XTRACE_IRQ_SOFT ? "a softirq" : "an interrupt";
}

const char *actor_label(const struct recording *recording, const struct actor *actor,
			char text[PAUSE_CAUSE_SIZE])
{
	return actor_is_interrupt(actor) ? actor_name(recording, actor, text) :
					   task_name(actor->name, actor->id, text);
}

bool actors_are_one(const struct actor *a, const struct actor *b)
{
	bool id_is_shared = actor_is_idle(a) || a->id == XTRACE_TID_HIDDEN;

	return actor_is_interrupt(a) == actor_is_interrupt(b) && a->id == b->id &&
	       (!id_is_shared || !memcmp(a->name, b->name, sizeof(a->name)));
}
