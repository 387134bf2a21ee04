/* SPDX-License-Identifier: GPL-2.0 */
/* The part of a recording that code in any context may use. recording/ owns it. */
#ifndef XTRACE_LOG_LANE_H
#define XTRACE_LOG_LANE_H

#include <linux/ktime.h>

#include "log/buffer.h"
#include "log/clock.h"
#include "log/cost.h"
#include "log/filter.h"
#include "log/trigger.h"

struct lane {
	struct xtrace_info info;	/* but for @now */
	unsigned int number;
	unsigned int mode;		/* while a watched task runs */
	struct clock clock;
	struct costs costs;
	struct buffer **buffers;	/* by CPU */
	struct filter filter;
	struct ring_policy policy;
	struct triggers triggers;
	struct xtrace_status *status;
	struct wakeup *wakeups;
};

/* By number. */
extern struct lane *xtrace_lanes[NR_LANES];

/* Each lane in @mask must be in use. */
#define for_each_lane_in(lane, mask)							\
	for (unsigned int __left = (mask); __left && (lane = xtrace_lanes[__ffs(__left)], 1);	\
	     __left &= __left - 1)

#define for_each_lane(lane) for (unsigned int __number = 0; (lane = next_lane(&__number));)

static inline struct lane *next_lane(unsigned int *number)
{
	struct lane *lane = NULL;

	while (!lane && *number < XTRACE_MAX_RECORDINGS)
		lane = READ_ONCE(xtrace_lanes[++*number]);
	return lane;
}

#define for_each_buffer(buffer, lane) \
	for (unsigned int __cpu = 0; (buffer = next_buffer(lane, &__cpu));)

/* NULL if the CPU has not been online during the recording. */
static inline struct buffer *buffer_of(const struct lane *lane, unsigned int cpu)
{
	return READ_ONCE(lane->buffers[cpu]);
}

static inline struct buffer *next_buffer(const struct lane *lane, unsigned int *cpu)
{
	struct buffer *buffer = NULL;

	while (!buffer && *cpu < nr_cpu_ids)
		buffer = buffer_of(lane, (*cpu)++);
	return buffer;
}

static inline enum xtrace_state lane_state(const struct lane *lane)
{
	return READ_ONCE(lane->status->state);
}

static inline bool lane_is_paused(const struct lane *lane)
{
	return READ_ONCE(lane->status->paused);
}

/* The monotonic clock can call traceable code. */
static inline u64 lane_now(const struct lane *lane)
{
	const struct clock *clock = &lane->clock;

	if (unlikely(clock_is_replaced(clock)))
		return clock->offset + clock_ticks_in(clock, ktime_get_mono_fast_ns());
	if (lane->info.clock == XTRACE_CLOCK_MONO)
		return ktime_get_mono_fast_ns();
	return arch_read_counter(lane->info.clock);
}

/* Whether it needs nothing of a call but the times, by the default counter. */
static inline bool lane_is_plain(const struct lane *lane)
{
	return !(lane->info.flags & XTRACE_RECORD_ARGS) &&
	       lane->info.clock == ARCH_DEFAULT_COUNTER && READ_ONCE(lane->mode) != MODE_SLOW;
}

/* Hooks the return of the call in @regs, or gives NULL. The caller sets the hook's flags. */
static __always_inline struct hook *lane_hook_return(const struct lane *lane,
						     const struct tracee *tracee,
						     struct arch_regs *regs)
{
	struct hook *hook = xtrace_hook_set(regs);

	if (!hook)
		return NULL;
	hook->recording = lane->info.id;
	hook->lane = lane->number;
	hook->function = tracee->id;
	hook->frame = arch_frame(regs);
	hook->price = 0;
	hook->at_entry = false;
	hook->under = false;
	return hook;
}

/* What @probe logs of a call's arguments and result. */
static inline struct xtrace_capture lane_capture(const struct lane *lane,
						 const struct probe *probe,
						 const struct tracee *tracee)
{
	struct xtrace_capture capture = {};

	if (lane->info.flags & XTRACE_RECORD_ARGS)
		capture = probe->capture;
	if (tracee->logs_argument && !capture.words)
		capture.words = 1;
	return capture;
}

#endif
