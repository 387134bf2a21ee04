// SPDX-License-Identifier: GPL-2.0
/* Tells the reader of the triggers that have fired, and takes its acknowledgements. */
#include "recording/buffers.h"
#include "recording/trigger.h"

void xtrace_triggers_publish(struct recording *recording)
{
	struct lane *lane = &recording->lane;
	/* Pairs with xtrace_trigger_fire(): the flush finds the chunk of each trigger counted. */
	int logged = atomic_read_acquire(&lane->triggers.logged);

	lockdep_assert_held(&recording->state_lock);
	xtrace_buffers_flush(lane);
	/* A reader that sees the count finds the records. */
	smp_store_release(&lane->status->triggers, logged);
	wake_up_interruptible_all(&lane->policy.readers);
}

int xtrace_triggers_release(struct lane *lane, unsigned long count, struct xtrace_reason *why)
{
	int released = atomic_read(&lane->triggers.released);

	if (count > READ_ONCE(lane->status->triggers))
		return refuse(why, -EINVAL, "fewer than %lu triggers have fired", count);
	while (released < count) {
		if (atomic_try_cmpxchg(&lane->triggers.released, &released, count)) {
			atomic_sub(count - released, &lane->policy.holds);
			break;
		}
	}
	return 0;
}

bool xtrace_triggers_want_reader(const struct lane *lane)
{
	return READ_ONCE(lane->status->triggers) > atomic_read(&lane->triggers.released);
}
