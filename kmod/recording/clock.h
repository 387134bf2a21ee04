/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_CLOCK_H
#define XTRACE_RECORDING_CLOCK_H

#include <linux/math64.h>
#include <linux/workqueue.h>

#include "arch/x86/cpu.h"

#define CLOCK_SHIFT 24

struct recording;

/* Once the TSC is found unsound, the monotonic clock is scaled to go on in its ticks. */
struct clock {
	bool replaced;
	u64 offset;
	u64 ticks_per_ns, ns_per_tick;	/* both shifted by CLOCK_SHIFT */
	enum clock_trust trust;		/* when the recording was created */
	bool paused;
	u64 sound_at, sound_ns;		/* it and the monotonic clock, at the start or a suspend */
	u32 read_ns;			/* what reading the monotonic clock took at first */
	u32 slowdown_ns;		/* what a later clock source adds to that */
	struct delayed_work work;
};

static inline u64 clock_ticks_in(const struct clock *clock, u64 ns)
{
	return mul_u64_u64_shr(ns, clock->ticks_per_ns, CLOCK_SHIFT);
}

void clock_init(struct recording *recording);
void clock_start(struct recording *recording);
void clock_pause(struct recording *recording);
void clock_resume(struct recording *recording);
void clock_exit(struct recording *recording);

#endif
