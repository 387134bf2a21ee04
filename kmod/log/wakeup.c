// SPDX-License-Identifier: GPL-2.0
/*
 * A wake-up is logged on the waker's CPU, whose ring may be full, or may wrap long before that
 * of the task which it wakes. Such a wake-up is also kept here, until that task runs.
 */
#include <linux/hash.h>

#include "log/wakeup.h"

void xtrace_wakeup_log(struct lane *lane, struct ring *ring, u32 key, unsigned int by,
		       const struct xtrace_task *waker)
{
	struct wakeup *wakeup = &lane->wakeups[hash_32(key, WAKEUP_BITS)];
	u64 now = lane_now(lane);
	bool logged;

	logged = log_sized(ring, sized_tag(XTRACE_KIND_WAKE, by, sizeof(*waker)), key, now, waker);
	if ((logged && !lane->policy.overwrite) || test_and_set_bit_lock(0, &wakeup->busy))
		return;
	wakeup->by = by;
	wakeup->dropped = !logged;
	wakeup->payload = (struct xtrace_wakeup){ *waker, now, ring->cpu };
	WRITE_ONCE(wakeup->key, key);
	clear_bit_unlock(0, &wakeup->busy);
}

/* As the task is switched in. */
void xtrace_wakeup_repeat(struct lane *lane, struct ring *ring, u32 key)
{
	struct wakeup *wakeup = &lane->wakeups[hash_32(key, WAKEUP_BITS)];

	if (READ_ONCE(wakeup->key) != key || test_and_set_bit_lock(0, &wakeup->busy))
		return;
	if (wakeup->key == key) {
		if (wakeup->dropped || wakeup->payload.cpu != ring->cpu)
			log_sized(ring,
				  sized_tag(XTRACE_KIND_WOKEN, wakeup->by, sizeof(wakeup->payload)),
				  key, lane_now(lane), &wakeup->payload);
		WRITE_ONCE(wakeup->key, 0);
	}
	clear_bit_unlock(0, &wakeup->busy);
}
