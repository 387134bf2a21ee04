// SPDX-License-Identifier: GPL-2.0
/*
 * A wake-up is logged on the waker's CPU, whose ring may be full, or may wrap long before that
 * of the task which it wakes. Such a wake-up is also kept here, until that task runs.
 */
#include <linux/hash.h>
#include <linux/slab.h>

#include "recording/log.h"
#include "recording/wakeup.h"

#define WAKEUP_BITS 12

/* A later wake-up of any task with the same hash replaces it. */
struct wakeup {
	unsigned long busy;	/* whoever finds bit 0 set does without */
	u32 key;		/* 0 if there is none */
	u16 by;
	bool dropped;
	struct xtrace_wakeup payload;
};

int wakeups_alloc(struct recording *recording)
{
	recording->wakeups = kvcalloc(BIT(WAKEUP_BITS), sizeof(struct wakeup), GFP_KERNEL);
	return recording->wakeups ? 0 : -ENOMEM;
}

void wakeups_free(struct recording *recording)
{
	kvfree(recording->wakeups);
}

void wakeup_log(struct recording *recording, struct ring *ring, u32 key, unsigned int by,
		const struct xtrace_task *waker)
{
	struct wakeup *wakeup = &recording->wakeups[hash_32(key, WAKEUP_BITS)];
	u64 now = recording_now(recording);
	bool logged;

	logged = log_sized(ring, sized_tag(XTRACE_KIND_WAKE, by, sizeof(*waker)), key, now, waker);
	if ((logged && !recording->policy.overwrite) || test_and_set_bit_lock(0, &wakeup->busy))
		return;
	wakeup->by = by;
	wakeup->dropped = !logged;
	wakeup->payload = (struct xtrace_wakeup){ *waker, now, ring->cpu };
	WRITE_ONCE(wakeup->key, key);
	clear_bit_unlock(0, &wakeup->busy);
}

/* As the task is switched in. */
void wakeup_repeat(struct recording *recording, struct ring *ring, u32 key)
{
	struct wakeup *wakeup = &recording->wakeups[hash_32(key, WAKEUP_BITS)];

	if (READ_ONCE(wakeup->key) != key || test_and_set_bit_lock(0, &wakeup->busy))
		return;
	if (wakeup->key == key) {
		if (wakeup->dropped || wakeup->payload.cpu != ring->cpu)
			log_sized(ring,
				  sized_tag(XTRACE_KIND_WOKEN, wakeup->by, sizeof(wakeup->payload)),
				  key, recording_now(recording), &wakeup->payload);
		WRITE_ONCE(wakeup->key, 0);
	}
	clear_bit_unlock(0, &wakeup->busy);
}
