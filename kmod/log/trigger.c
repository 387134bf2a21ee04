// SPDX-License-Identifier: GPL-2.0
/* The call that meets a trigger stops the overwriting itself. A worker does the rest. */
#include "log/lane.h"

/* Straight after the call's last record. */
void xtrace_trigger_fire(struct lane *lane, struct ring *ring, const struct xtrace_trigger *trigger)
{
	struct triggers *triggers = &lane->triggers;

	assert_writer();
	if (!atomic_add_unless(&triggers->fired, 1, triggers->limit))
		return;

	log_sized(ring, sized_tag(XTRACE_KIND_TRIGGER, trigger->kind, 0), trigger->id,
		  lane_now(lane), NULL);
	if (atomic_inc_return(&triggers->logged) == triggers->limit)
		WRITE_ONCE(lane->policy.closed, true);
	/* Pairs with xtrace_ring_reserve_slowly(): a ring that the last hold fills loses nothing. */
	smp_mb__before_atomic();
	atomic_inc(&lane->policy.holds);
	irq_work_queue(&triggers->irq_work);
}
