// SPDX-License-Identifier: GPL-2.0
/*
 * Tells the reader and the kernel's log of the triggers that have fired, and takes the reader's
 * acknowledgements. A recording that its last trigger has paused watches no task, and keeps its
 * functions patched, so that it can go on at once.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/ratelimit.h>

#include "recording/buffers.h"
#include "recording/trigger.h"
#include "recording/watch.h"

static void take_catch(struct recording *recording)
{
	struct triggers *triggers = &recording->lane.triggers;
	const struct catch *catch = &recording->last_catch;
	const struct xtrace_info *info = &recording->lane.info;
	char what[40];

	/* Pairs with leave_catch(). */
	if (!test_and_clear_bit(CATCH_WHOLE, &triggers->catch_state))
		return;
	recording->last_catch = triggers->catch;
	clear_bit_unlock(CATCH_TAKEN, &triggers->catch_state);
	recording->fired_at = ktime_get_real_ns();

	if (catch->trigger.kind == XTRACE_TRIGGER_SLOWER)
		snprintf(what, sizeof(what), "took %llu us",
			 mul_u64_u64_div_u64(catch->end - catch->start, USEC_PER_SEC, info->clock_hz));
	else
		snprintf(what, sizeof(what), "returned %d", (int)catch->trigger.value);
	pr_notice_ratelimited("recording %u: a trigger fired: %s %s in %*pE (%d)\n", info->id,
			      catch->function, what, (int)strlen(catch->task), catch->task,
			      catch->tid);
}

static void publish(struct recording *recording)
{
	struct lane *lane = &recording->lane;
	/* Pairs with xtrace_trigger_fire(): the flush finds the chunk of each trigger counted. */
	int logged = atomic_read_acquire(&lane->triggers.logged);

	lockdep_assert_held(&recording->state_lock);
	take_catch(recording);
	WRITE_ONCE(lane->status->caught_start, atomic64_read(&lane->triggers.earliest));
	xtrace_buffers_flush(lane);
	/* A reader that sees the count finds the records. */
	smp_store_release(&lane->status->triggers, logged);
	wake_up_interruptible_all(&lane->policy.readers);
}

void xtrace_triggers_close_log(struct recording *recording)
{
	struct lane *lane = &recording->lane;

	xtrace_watch_set_live(lane, false);
	WRITE_ONCE(lane->policy.closed, true);
	xtrace_buffers_flush(lane);
	lane->info.realtime = ktime_get_real_ns();
	lane->info.stop_time = max(lane_now(lane), recording->clock.sound_at);
	publish(recording);
}

bool xtrace_triggers_fired(struct recording *recording)
{
	struct lane *lane = &recording->lane;
	bool is_last = atomic_read(&lane->triggers.logged) == lane->triggers.limit;

	lockdep_assert_held(&recording->state_lock);
	if (is_last && !(lane->info.flags & XTRACE_RECORD_REARMS))
		return true;
	if (lane_state(lane) != XTRACE_STATE_RUNNING || lane_is_paused(lane))
		return false;
	if (!is_last) {
		publish(recording);
		return false;
	}
	xtrace_triggers_close_log(recording);
	/* A reader that sees it paused sees all that it has to read. */
	smp_store_release(&lane->status->paused, 1);
	return false;
}

void xtrace_triggers_sync(struct recording *recording)
{
	/* On a realtime kernel, only one task at a time may wait for an irq_work. */
	mutex_lock(&recording->state_lock);
	irq_work_sync(&recording->lane.triggers.irq_work);
	mutex_unlock(&recording->state_lock);
	flush_work(&recording->trigger_work);
}

static void forget_catches(struct lane *lane)
{
	atomic64_set(&lane->triggers.earliest, 0);
	WRITE_ONCE(lane->status->caught_start, 0);
}

/* No CPU writes to the lane until it is live again, and the IPIs of that order all this. */
static int rearm(struct recording *recording, unsigned long saved, struct xtrace_reason *why)
{
	struct lane *lane = &recording->lane;
	struct triggers *triggers = &lane->triggers;
	struct buffer *buffer;

	if (!lane_is_paused(lane) || saved != triggers->limit)
		return refuse(why, -EALREADY, "it is not paused after %lu triggers", saved);
	if (triggers->limit > INT_MAX - recording->triggers_a_round)
		return refuse(why, -EOVERFLOW, "its triggers have fired too often to count");

	xtrace_triggers_release(lane, saved, why);
	forget_catches(lane);
	WRITE_ONCE(triggers->limit, triggers->limit + recording->triggers_a_round);
	for_each_buffer(buffer, lane)
		xtrace_ring_discard(&buffer->ring);
	/* These calls may have ended unseen. */
	for (unsigned int i = 0; i < BIT(START_BITS); i++)
		start_release(&triggers->starts[i]);
	lane->info.stop_time = 0;
	WRITE_ONCE(lane->status->paused, 0);
	/* Whoever finds the rings open, to log an OFF, finds them empty. */
	smp_store_release(&lane->policy.closed, false);
	xtrace_watch_set_live(lane, true);
	return 0;
}

int xtrace_triggers_rearm(struct recording *recording, unsigned long saved,
			  struct xtrace_reason *why)
{
	int err;

	mutex_lock(&recording->state_lock);
	err = rearm(recording, saved, why);
	mutex_unlock(&recording->state_lock);
	return err;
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
	/* After its last trigger, it holds them all whatever is released. */
	if (count == atomic_read(&lane->triggers.fired) && count < READ_ONCE(lane->triggers.limit))
		forget_catches(lane);
	return 0;
}

bool xtrace_triggers_want_reader(const struct lane *lane)
{
	return READ_ONCE(lane->status->triggers) > atomic_read(&lane->triggers.released);
}
