// SPDX-License-Identifier: GPL-2.0
/* Keeps a recording's clock sound when the TSC is found unstable, or a resume resets it. */
#include "compat/kernel.h"
#include "recording/watch.h"

#define CHECK_PERIOD	(HZ / 4)
#define TRIAL_READS	8

static bool runs_on_the_tsc(const struct recording *recording)
{
	return recording->info.clock != XTRACE_CLOCK_MONO && !clock_is_replaced(recording) &&
	       recording_state(recording) != XTRACE_STATE_STOPPED;
}

/* The clock goes on from @ticks, which it read when the monotonic clock read @ns. */
static void replace(struct recording *recording, u64 ticks, u64 ns)
{
	struct clock *clock = &recording->clock;

	lockdep_assert_held(&recording->state_lock);
	clock->offset = ticks - clock_ticks_in(clock, ns);
	/* Pairs with clock_is_replaced(). */
	smp_store_release(&clock->replaced, true);
	WRITE_ONCE(recording->mode, MODE_SLOW);
	recording->info.clock_replaced = recording_now(recording);
	watch_refresh_all();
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

/* Without its TSC, the kernel reads the time from a device, which takes many times as long. */
static void follow_clock_source(struct clock *clock)
{
	u32 ns = time_a_read();

	WRITE_ONCE(clock->slowdown_ns, ns > 2 * clock->read_ns ? ns - clock->read_ns : 0);
}

/* The kernel tells nobody when it stops trusting the TSC. */
static void check(struct work_struct *work)
{
	struct recording *recording = container_of(work, struct recording, clock.work.work);
	struct clock *clock = &recording->clock;
	u64 ticks, ns;

	mutex_lock(&recording->state_lock);
	if (runs_on_the_tsc(recording) && !clock->paused && clock_trust() < clock->trust) {
		local_irq_disable();
		ticks = recording_now(recording);
		ns = ktime_get_mono_fast_ns();
		local_irq_enable();
		replace(recording, ticks, ns);
	}
	if (!runs_on_the_tsc(recording) && clock_trust() < clock->trust)
		follow_clock_source(clock);
	if (recording_state(recording) != XTRACE_STATE_STOPPED)
		queue_delayed_work(system_dfl_wq, &clock->work, CHECK_PERIOD);
	mutex_unlock(&recording->state_lock);
}

static void note_sound(struct recording *recording)
{
	lockdep_assert_held(&recording->state_lock);
	recording->clock.sound_at = recording_now(recording);
	recording->clock.sound_ns = ktime_get_mono_fast_ns();
}

void clock_init(struct recording *recording)
{
	struct clock *clock = &recording->clock;
	u64 hz = recording->info.clock_hz;

	clock->ticks_per_ns = div64_u64(hz << CLOCK_SHIFT, NSEC_PER_SEC);
	clock->ns_per_tick = div64_u64((u64)NSEC_PER_SEC << CLOCK_SHIFT, hz);
	clock->trust = clock_trust();
	clock->read_ns = time_a_read();
	INIT_DELAYED_WORK(&clock->work, check);
}

void clock_start(struct recording *recording)
{
	note_sound(recording);
	queue_delayed_work(system_dfl_wq, &recording->clock.work, CHECK_PERIOD);
}

/* While nothing is logged. */
void clock_pause(struct recording *recording)
{
	mutex_lock(&recording->state_lock);
	note_sound(recording);
	recording->clock.paused = true;
	mutex_unlock(&recording->state_lock);
}

/* Many CPUs start their TSC again from 0. Before anything is logged again. */
void clock_resume(struct recording *recording)
{
	struct clock *clock = &recording->clock;

	mutex_lock(&recording->state_lock);
	if (runs_on_the_tsc(recording) && recording_now(recording) < clock->sound_at)
		replace(recording, clock->sound_at, clock->sound_ns);
	clock->paused = false;
	mutex_unlock(&recording->state_lock);
}

/* Once the recording has been halted. */
void clock_exit(struct recording *recording)
{
	cancel_delayed_work_sync(&recording->clock.work);
}
