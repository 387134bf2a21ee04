/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_CLOCK_H
#define XTRACE_LOG_CLOCK_H

#include <linux/math64.h>
#include <linux/sizes.h>

#define CLOCK_SHIFT 24

/* If the CPU's counter fails, the monotonic clock replaces it, scaled to the same ticks. */
struct clock {
	bool replaced;
	u32 slowdown_ns;		/* what a fallback clock source has added to each read */
	u64 offset;
	u64 ticks_per_ns, ns_per_tick;	/* both shifted by CLOCK_SHIFT */
};

static inline bool clock_is_replaced(const struct clock *clock)
{
	/* Pairs with replace() in recording/clock.c. */
	return smp_load_acquire(&clock->replaced);
}

static inline u64 clock_ticks_in(const struct clock *clock, u64 ns)
{
	return mul_u64_u64_shr(ns, clock->ticks_per_ns, CLOCK_SHIFT);
}

/* The nanoseconds between two readings that lie close together. */
static inline s32 clock_span(const struct clock *clock, u64 from, u64 to)
{
	return min_t(u64, to - from, SZ_1M) * clock->ns_per_tick >> CLOCK_SHIFT;
}

#endif
