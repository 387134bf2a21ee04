// SPDX-License-Identifier: GPL-2.0
/*
 * A wake-up is logged on the waker's CPU, whose ring may be full, or may wrap long before that
 * of the task which it wakes. Such a wake-up is also kept here, until that task runs. So is the
 * task's leaving, if it may be inside a call that will meet a trigger.
 */
#include <linux/hash.h>

#include "log/task.h"
#include "log/wakeup.h"

/* A shorter absence, in parts of a second, is not worth a record. */
#define LEAST_ABSENCE_SHIFT 10

static struct wakeup *wakeup_of(const struct lane *lane, u32 key)
{
	return &lane->wakeups[hash_32(key, WAKEUP_BITS)];
}

bool xtrace_wakeup_log(struct lane *lane, struct ring *ring, u32 key, unsigned int by,
		       const struct xtrace_wakeup *payload)
{
	if (payload->interrupt && (lane->info.flags & XTRACE_RECORD_SCHEDULER))
		return log_sized(ring, sized_tag(XTRACE_KIND_WAKE, by, sizeof(*payload)), key,
				 payload->time, payload);
	return log_sized(ring, sized_tag(XTRACE_KIND_WAKE, by, sizeof(payload->waker)), key,
			 payload->time, &payload->waker);
}

void xtrace_wakeup_keep(struct lane *lane, u32 key, unsigned int by,
			const struct xtrace_wakeup *payload, bool dropped)
{
	struct wakeup *wakeup = wakeup_of(lane, key);

	if (test_and_set_bit_lock(0, &wakeup->busy))
		return;
	wakeup->by = by;
	wakeup->dropped = dropped;
	wakeup->payload = *payload;
	WRITE_ONCE(wakeup->key, key);
	clear_bit_unlock(0, &wakeup->busy);
}

void xtrace_absence_begin(struct lane *lane, unsigned int how)
{
	u32 key = xtrace_task_key(current);
	struct wakeup *wakeup = wakeup_of(lane, key);

	if (test_and_set_bit_lock(0, &wakeup->busy))
		return;
	wakeup->how = how;
	wakeup->absence = (struct xtrace_absence){ lane_now(lane), task_run(current) };
	WRITE_ONCE(wakeup->absent_key, key);
	clear_bit_unlock(0, &wakeup->busy);
}

/* After an ABSENT, the reader may have taken an earlier wake-up for this one. */
static void repeat_wake(struct wakeup *wakeup, struct ring *ring, bool after_absent, u64 now)
{
	if (after_absent || wakeup->dropped || wakeup->payload.cpu != ring->cpu)
		log_sized(ring, sized_tag(XTRACE_KIND_WOKEN, wakeup->by, sizeof(wakeup->payload)),
			  wakeup->key, now, &wakeup->payload);
	WRITE_ONCE(wakeup->key, 0);
}

void xtrace_absence_end(struct lane *lane, struct ring *ring, struct task_struct *task)
{
	u32 key = xtrace_task_key(task);
	struct wakeup *wakeup = wakeup_of(lane, key);
	bool was_long;
	u64 now;

	if ((READ_ONCE(wakeup->key) != key && READ_ONCE(wakeup->absent_key) != key) ||
	    test_and_set_bit_lock(0, &wakeup->busy))
		return;
	now = lane_now(lane);
	was_long = wakeup->absent_key == key && wakeup->absence.run == task_run(task) &&
		   now - wakeup->absence.time > lane->info.clock_hz >> LEAST_ABSENCE_SHIFT;
	if (was_long)
		log_sized(ring, sized_tag(XTRACE_KIND_ABSENT, wakeup->how, sizeof(wakeup->absence)),
			  key, now, &wakeup->absence);
	if (wakeup->key == key)
		repeat_wake(wakeup, ring, was_long, now);
	clear_bit_unlock(0, &wakeup->busy);
}
