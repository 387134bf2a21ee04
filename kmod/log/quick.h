/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The quick path logs the common events that are too much for a trampoline, by a trampoline's
 * rules. It adds WRITING_BIAS and leaves interrupts on. So it calls nothing that can be traced,
 * and reads only what is freed after a Tasks RCU grace period, or the tracee of a function that
 * the task is in or is jumping to.
 */
#ifndef XTRACE_LOG_QUICK_H
#define XTRACE_LOG_QUICK_H

#include "log/lane.h"

static __always_inline u64 quick_now(void)
{
	u64 now = arch_read_counter(ARCH_DEFAULT_COUNTER);

	/* Keeps it in one register, not in two halves. */
	OPTIMIZER_HIDE_VAR(now);
	return now;
}

/* The same number. Knowing its bound, the compiler leaves out UBSAN's checks and their calls. */
static __always_inline unsigned long bounded(unsigned long lane)
{
	return lane % NR_LANES;
}

/* An event in one lane. Its @kind and @count are constants wherever speed matters. */
struct quick_event {
	unsigned int kind;
	u32 tag;
	u32 frame;
	u64 now;
	bool priced;
	u32 price;
	unsigned int count;		/* of @words */
	const unsigned long *words;
};

static __always_inline unsigned int quick_slots(const struct quick_event *event)
{
	return event->priced + 1 + (event->count ? 1 + DIV_ROUND_UP(event->count, 2) : 0);
}

/*   [COST]  the event  [ARGS or RESULT]   */
static __always_inline void quick_fill(struct xtrace_record *record, const struct quick_event *event)
{
	unsigned int kind = event->kind == XTRACE_KIND_ENTRY ? XTRACE_KIND_ARGS : XTRACE_KIND_RESULT;
	unsigned int i, count = event->count;
	u64 *words;

	if (event->priced)
		*record++ = (struct xtrace_record){ TAG(XTRACE_KIND_COST), event->price, event->now };
	*record++ = (struct xtrace_record){ event->tag, event->frame, event->now };
	if (!count)
		return;
	*record++ = (struct xtrace_record){ sized_tag(kind, count, count * sizeof(*words)),
					    BIT(count) - 1, event->now };
	words = (u64 *)record;
	for (i = 0; i < count; i++)
		WRITE_ONCE(words[i], event->words[i]);
	if (count % 2)
		words[count] = 0;
}

/* False if the chunk is full, or if an interrupt has logged meanwhile. */
static __always_inline bool quick_reserve(unsigned long lane, unsigned int slots,
					  struct xtrace_record **record)
{
	unsigned long cursor = this_cpu_read(xtrace_cursors[lane]);

	lockdep_assert_once(nested_writers());
	*record = cursor_slot(cursor);
	return likely(cursor_has_room(cursor, slots) &&
		      this_cpu_cmpxchg(xtrace_cursors[lane], cursor,
				       cursor_advance(cursor, slots)) == cursor);
}

/* Likewise. */
static __always_inline bool quick_log(unsigned long lane, const struct quick_event *event)
{
	struct xtrace_record *record;

	if (!quick_reserve(lane, quick_slots(event), &record))
		return false;
	quick_fill(record, event);
	return true;
}

static __always_inline void quick_begin(void)
{
	__preempt_count_add(PREEMPT_DISABLE_OFFSET + WRITING_BIAS);
	barrier();
}

static __always_inline void quick_end(void)
{
	barrier();
	__preempt_count_sub(WRITING_BIAS);
	preempt_enable_notrace();
}

/* The caller holds no slot, so its bias must not keep the writer from publishing. */
static __always_inline bool writer_begin_in_quick_path(struct writer *writer)
{
	if (!writer_begin(writer))
		return false;
	__preempt_count_sub(WRITING_BIAS);
	return true;
}

static __always_inline void writer_end_in_quick_path(struct writer *writer)
{
	__preempt_count_add(WRITING_BIAS);
	writer_end(writer);
}

/* Whether no writer is busy, and @lane watches the task, by a counter that still works. */
static __always_inline bool quick_is_open(unsigned int lane)
{
	return mode_in(this_cpu_read(xtrace_modes), LANE_GENERAL) == MODE_JOINT &&
	       (this_cpu_read(xtrace_watched) & BIT(lane));
}

/* For a hook with a price. Returns false, having logged nothing, if it cannot. */
static __always_inline bool quick_return(const struct hook *hook)
{
	struct quick_event event = {
		.tag = TAG(XTRACE_KIND_RETURN) | hook->function,
		.frame = hook->frame,
		.priced = true,
		.price = hook->price,
	};
	unsigned long lane = bounded(hook->lane);
	bool logged = false;

	quick_begin();
	if (quick_is_open(lane) && xtrace_lanes[lane]->info.id == hook->recording) {
		/* A recording keeps the tracees that it has logged. */
		const struct probe *probe = READ_ONCE(xtrace_tracees[hook->function]->lone);

		event.now = quick_now();
		logged = probe && probe->selection == lane && quick_log(lane, &event);
	}
	quick_end();
	return logged;
}

#endif
