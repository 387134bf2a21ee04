/* SPDX-License-Identifier: GPL-2.0 */
/* Time that one CPU adds up, and that others may read. */
#ifndef XTRACE_LOG_STOPWATCH_H
#define XTRACE_LOG_STOPWATCH_H

#include <linux/atomic.h>
#include <linux/minmax.h>
#include <linux/types.h>

struct stopwatch {
	/*
	 * One word, so that it is never read torn:
	 *
	 *   stopped	2 * total
	 *   running	2 * (total - when it was started) + 1
	 */
	atomic64_t word;
	u64 lap;	/* the total at the last stopwatch_lap() */
};

static inline u64 stopwatch_total(const struct stopwatch *watch, u64 now)
{
	u64 word = atomic64_read(&watch->word);

	return (word & 1 ? word + 2 * now : word) / 2;
}

static inline void stopwatch_set(struct stopwatch *watch, bool running, u64 now)
{
	atomic64_set(&watch->word, 2 * stopwatch_total(watch, now) + (running ? 1 - 2 * now : 0));
}

/* What it has added since the last time, which was @length ago. */
static inline u64 stopwatch_lap(struct stopwatch *watch, u64 now, u64 length)
{
	u64 total = stopwatch_total(watch, now);
	/* Totals have 63 bits, and another CPU's reading of the clock can be later than ours. */
	s64 lap = (s64)(2 * (total - watch->lap)) / 2;

	watch->lap = total;
	return clamp_t(s64, lap, 0, length);
}

#endif
