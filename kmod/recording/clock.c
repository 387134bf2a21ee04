// SPDX-License-Identifier: GPL-2.0
/* Chooses a recording's clock, and replaces the CPU's counter if it turns unstable or resets. */
#include "compat/workqueue.h"
#include "recording/clock.h"
#include "recording/watch.h"

#define CHECK_PERIOD	(HZ / 4)
#define TRIAL_READS	8

static bool uses_counter(const struct lane *lane)
{
	return lane->info.clock != XTRACE_CLOCK_MONO && !clock_is_replaced(&lane->clock) &&
	       lane_state(lane) != XTRACE_STATE_STOPPED;
}

/* Only the slow path reads a replaced clock, and charges for a slowed one. */
static void take_slow_path(struct lane *lane)
{
	WRITE_ONCE(lane->mode, MODE_SLOW);
	xtrace_watch_refresh_all();
}

/* The clock goes on from @ticks, which it read when the monotonic clock read @ns. */
static void replace(struct recording *recording, u64 ticks, u64 ns)
{
	struct lane *lane = &recording->lane;

	lockdep_assert_held(&recording->state_lock);
	lane->clock.offset = ticks - clock_ticks_in(&lane->clock, ns);
	/* Pairs with clock_is_replaced(). */
	smp_store_release(&lane->clock.replaced, true);
	lane->info.clock_replaced = lane_now(lane);
	take_slow_path(lane);
}

static u32 time_a_read(void)
{
	u64 least = U32_MAX, start;
	unsigned int i;

	for (i = 0; i < TRIAL_READS; i++) {
		start = ktime_get_mono_fast_ns();
		least = min(least, ktime_get_mono_fast_ns() - start);
	}
	return least;
}

/* Without the counter, the kernel reads the time from a device, which is many times slower. */
static void follow_clock_source(struct recording *recording)
{
	u32 ns = time_a_read(), before = recording->clock.read_ns;
	struct lane *lane = &recording->lane;

	WRITE_ONCE(lane->clock.slowdown_ns, ns > 2 * before ? ns - before : 0);
	if (lane->clock.slowdown_ns && lane->mode != MODE_SLOW)
		take_slow_path(lane);
}

/* The kernel has no notifier for its verdict on the counter, so this polls. */
static void check(struct work_struct *work)
{
	struct recording *recording = container_of(work, struct recording, clock.work.work);
	bool distrusted = xtrace_arch_counter_trust() < recording->clock.trust;
	struct lane *lane = &recording->lane;
	u64 ticks, ns;

	mutex_lock(&recording->state_lock);
	if (distrusted && uses_counter(lane) && !recording->clock.paused) {
		local_irq_disable();
		ticks = lane_now(lane);
		ns = ktime_get_mono_fast_ns();
		local_irq_enable();
		replace(recording, ticks, ns);
	}
	if (distrusted && !uses_counter(lane))
		follow_clock_source(recording);
	if (lane_state(lane) != XTRACE_STATE_STOPPED)
		queue_delayed_work(system_dfl_wq, &recording->clock.work, CHECK_PERIOD);
	mutex_unlock(&recording->state_lock);
}

static void note_sound(struct recording *recording)
{
	lockdep_assert_held(&recording->state_lock);
	recording->clock.sound_at = lane_now(&recording->lane);
	recording->clock.sound_ns = ktime_get_mono_fast_ns();
}

static enum xtrace_clock default_clock(void)
{
	struct xtrace_reason ignored;

	if (xtrace_arch_counter_trust() == COUNTER_TRUSTED &&
	    !xtrace_arch_check_counter(ARCH_DEFAULT_COUNTER, &ignored))
		return ARCH_DEFAULT_COUNTER;
	return XTRACE_CLOCK_MONO;
}

int xtrace_clock_init(struct recording *recording, u32 clock, struct xtrace_reason *why)
{
	struct lane *lane = &recording->lane;
	u64 hz = NSEC_PER_SEC;
	int err;

	if (clock > XTRACE_CLOCK_MONO)
		return refuse(why, -EINVAL, "there is no clock %u", clock);
	if (clock == XTRACE_CLOCK_DEFAULT)
		clock = default_clock();

	lane->mode = MODE_CLOCKED;
	if (clock != XTRACE_CLOCK_MONO) {
		err = xtrace_arch_check_counter(clock, why);
		if (err)
			return err;
		hz = xtrace_arch_counter_hz();
		if (!(lane->info.flags & XTRACE_RECORD_ARGS))
			lane->mode = xtrace_arch_counter_mode(clock);
		else if (clock == ARCH_DEFAULT_COUNTER)
			lane->mode = MODE_VALUES;
	}
	lane->info.clock = clock;
	lane->info.clock_hz = hz;
	lane->clock.ticks_per_ns = div64_u64(hz << CLOCK_SHIFT, NSEC_PER_SEC);
	lane->clock.ns_per_tick = div64_u64((u64)NSEC_PER_SEC << CLOCK_SHIFT, hz);

	recording->clock.trust = xtrace_arch_counter_trust();
	recording->clock.read_ns = time_a_read();
	INIT_DELAYED_WORK(&recording->clock.work, check);
	return 0;
}

void xtrace_clock_start(struct recording *recording)
{
	note_sound(recording);
	/* The worst verdict is final. */
	if (recording->clock.trust != COUNTER_UNSTABLE)
		queue_delayed_work(system_dfl_wq, &recording->clock.work, CHECK_PERIOD);
}

/* This and the next are called while nothing is logged. */
void xtrace_clock_pause(struct recording *recording)
{
	mutex_lock(&recording->state_lock);
	note_sound(recording);
	recording->clock.paused = true;
	mutex_unlock(&recording->state_lock);
}

/* Many CPUs restart their counter from 0. */
void xtrace_clock_resume(struct recording *recording)
{
	struct clock_check *clock = &recording->clock;

	mutex_lock(&recording->state_lock);
	if (uses_counter(&recording->lane) && lane_now(&recording->lane) < clock->sound_at)
		replace(recording, clock->sound_at, clock->sound_ns);
	clock->paused = false;
	mutex_unlock(&recording->state_lock);
}

void xtrace_clock_exit(struct recording *recording)
{
	WARN_ON_ONCE(lane_state(&recording->lane) != XTRACE_STATE_STOPPED);
	cancel_delayed_work_sync(&recording->clock.work);
}
