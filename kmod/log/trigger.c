// SPDX-License-Identifier: GPL-2.0
/* The call that meets a trigger stops the overwriting itself. A worker does the rest. */
#include "log/lane.h"

static bool is_met(const struct xtrace_trigger *trigger, s64 duration, s64 result)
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

static void fire(struct lane *lane, struct ring *ring,
		 const struct xtrace_trigger *trigger)
{
	struct triggers *triggers = &lane->triggers;

	if (!atomic_add_unless(&triggers->fired, 1, triggers->limit))
		return;

	log_sized(ring, sized_tag(XTRACE_KIND_TRIGGER, trigger->kind, 0), trigger->id,
		  lane_now(lane), NULL);
	if (atomic_inc_return(&triggers->logged) == triggers->limit)
		WRITE_ONCE(lane->policy.closed, true);
	/* Pairs with xtrace_ring_reserve(): a ring that the last hold fills counts no loss. */
	smp_mb__before_atomic();
	atomic_inc(&lane->policy.holds);
	irq_work_queue(&triggers->irq_work);
}

/* After the RETURN record of a call that took @duration ticks. */
void xtrace_triggers_test(struct lane *lane, const struct probe *probe, struct ring *ring,
			  s64 duration, s64 result)
{
	unsigned int i;

	assert_writer();
	for (i = 0; i < probe->nr_triggers; i++) {
		if (is_met(&probe->triggers[i], duration, result)) {
			fire(lane, ring, &probe->triggers[i]);
			return;
		}
	}
}
