/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_H
#define XTRACE_RECORDING_H

#include <linux/kref.h>
#include <linux/sizes.h>
#include <linux/workqueue.h>

#include "arch/x86/cpu.h"
#include "recording/budget.h"
#include "recording/buffers.h"
#include "recording/clock.h"
#include "recording/cost.h"
#include "recording/filter.h"
#include "recording/trigger.h"

struct owner {
	struct pid *pid;
	kuid_t uid;
	char name[TASK_COMM_LEN];
};

struct recording {
	struct xtrace_info info;	/* but for @now */
	unsigned int lane;
	unsigned int mode;		/* of its lane, while a watched task runs */
	struct clock clock;
	struct costs costs;
	struct buffer **buffers;	/* by CPU */
	struct filter filter;
	struct ring_policy policy;
	struct triggers triggers;
	struct budget budget;

	struct xtrace_status *status;
	struct area status_page;
	struct wakeup *wakeups;
	u64 stop_ticket;		/* of the grace period after it stopped */
	struct owner owner;
	struct kref refs;
	struct mutex state_lock;	/* inside xtrace_mutex, where both are held */
	struct llist_node orphan;
	bool has_tracepoints;
	bool has_oops;
	bool persistent;
};

/*
 * By lane. It changes under both xtrace_mutex and cpus_read_lock(). A recording is
 * freed only when every CPU has had interrupts on since it left.
 */
extern struct recording *recordings[NR_LANES];

#define for_each_lane(lane, mask)							\
	for (unsigned int __left = (mask); __left && (lane = __ffs(__left), true);	\
	     __left &= __left - 1)

#define for_each_recording(recording) \
	for (unsigned int __lane = 0; (recording = next_recording(&__lane));)

static inline struct recording *next_recording(unsigned int *lane)
{
	struct recording *recording = NULL;

	while (!recording && *lane < XTRACE_MAX_RECORDINGS)
		recording = READ_ONCE(recordings[++*lane]);
	return recording;
}

static inline enum xtrace_state recording_state(const struct recording *recording)
{
	return READ_ONCE(recording->status->state);
}

static inline bool clock_is_replaced(const struct recording *recording)
{
	/* Pairs with replace() in clock.c. */
	return smp_load_acquire(&recording->clock.replaced);
}

static inline u64 recording_now(const struct recording *recording)
{
	const struct clock *clock = &recording->clock;

	if (unlikely(clock_is_replaced(recording)))
		return clock->offset + clock_ticks_in(clock, ktime_get_mono_fast_ns());
	return clock_read(recording->info.clock);
}

/* The nanoseconds between two readings that lie close together. */
static inline s32 clock_span(const struct recording *recording, u64 from, u64 to)
{
	return min_t(u64, to - from, SZ_1M) * recording->clock.ns_per_tick >> CLOCK_SHIFT;
}

struct recording *recording_create(const struct xtrace_config *config, struct xtrace_reason *why);
struct recording *recording_get(u32 id);
void recording_put(struct recording *recording);
void recording_put_nowait(struct recording *recording);
void recordings_exit(void);
int recording_start(struct recording *recording, struct xtrace_reason *why);
void recording_halt(struct recording *recording);
void recording_stop(struct recording *recording);
int recording_persist(struct recording *recording, bool persist, struct xtrace_reason *why);

#endif
