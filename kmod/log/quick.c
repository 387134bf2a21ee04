// SPDX-License-Identifier: GPL-2.0
/* The quick path of a lane with arguments or the monotonic clock, for a function routed to it. */
#include <linux/kprobes.h>

#include "log/quick.h"

static_assert(ARCH_ARGUMENT_REGISTERS <= 8);

/* @count is the arguments that the function has. */
static __always_inline struct quick_event with_values(unsigned int kind, u32 tag, u32 frame, u64 now,
						const unsigned long *words, unsigned int count)
{
	struct quick_event event = { kind, tag, frame, now, .count = count, .words = words };

	if (kind != XTRACE_KIND_ENTRY) {
		event.priced = true;
		event.price = READ_ONCE(xtrace_tracees[tag - TAG(kind)]->price);
		event.count = kind == XTRACE_KIND_EXIT ? ARCH_RESULT_REGISTERS : 0;
	}
	return event;
}

static __always_inline unsigned int arguments_of(u32 id)
{
	return READ_ONCE(xtrace_tracees[id]->words);
}

/* Any event of the quick path, as a writer. Without @words, it has no values. */
static noinline void write_event(u32 tag, u32 frame, unsigned long number,
				 const unsigned long *words)
{
	struct quick_event event = { tag >> XTRACE_KIND_SHIFT, tag, frame };
	const struct lane *lane = xtrace_lanes[number];
	struct xtrace_record *record;
	struct writer writer;

	if (!writer_begin_in_quick_path(&writer))
		return;
	if (writer.state->watched & BIT(number)) {
		event.now = lane_now(lane);
		if (words)
			event = with_values(event.kind, tag, frame, event.now, words,
					    arguments_of(tag & XTRACE_ID_MASK));
		record = ring_reserve(&buffer_of(lane, writer.cpu)->ring, quick_slots(&event),
				      event.now);
		if (record)
			quick_fill(record, &event);
	}
	writer_end_in_quick_path(&writer);
}
NOKPROBE_SYMBOL(write_event);

static __always_inline void log_values(unsigned int kind, u32 tag, u32 frame, unsigned long lane,
				       const unsigned long *words, unsigned int count)
{
	struct quick_event event = with_values(kind, tag, frame, quick_now(), words, count);

	lane = bounded(lane);
	if (!quick_log(lane, &event))
		write_event(tag, frame, lane, words);
}

#define CASE_OF_COUNT(count)								\
	case count:									\
		if ((count) <= ARCH_ARGUMENT_REGISTERS)					\
			log_values(XTRACE_KIND_ENTRY, tag, frame, lane, words, count);	\
		break

__visible void xtrace_values_entry(u32 tag, u32 frame, unsigned long lane,
				   const unsigned long *words)
{
	switch (arguments_of(tag)) {
		CASE_OF_COUNT(0);
		CASE_OF_COUNT(1);
		CASE_OF_COUNT(2);
		CASE_OF_COUNT(3);
		CASE_OF_COUNT(4);
		CASE_OF_COUNT(5);
		CASE_OF_COUNT(6);
		CASE_OF_COUNT(7);
		CASE_OF_COUNT(8);
	}
}
NOKPROBE_SYMBOL(xtrace_values_entry);

__visible void xtrace_values_exit(u32 tag, u32 frame, unsigned long lane,
				  const unsigned long *words)
{
	log_values(XTRACE_KIND_EXIT, tag, frame, lane, words, 0);
}
NOKPROBE_SYMBOL(xtrace_values_exit);

__visible void xtrace_values_tail(u32 tag, u32 frame, unsigned long lane,
				  const unsigned long *words)
{
	log_values(XTRACE_KIND_TAIL, tag, frame, lane, words, 0);
}
NOKPROBE_SYMBOL(xtrace_values_tail);

/* A lane that has neither arguments nor the counter has the monotonic clock. */
__visible void xtrace_clocked_event(u32 tag, u32 frame, unsigned long lane,
				    const unsigned long *words)
{
	struct quick_event event = { .tag = tag, .frame = frame };

	lane = bounded(lane);
	if (xtrace_lanes[lane]->info.flags & XTRACE_RECORD_ARGS)
		return write_event(tag, frame, lane, words);
	if (in_nmi())
		return write_event(tag, frame, lane, NULL);
	event.now = read_mono_unseen();
	if (!quick_log(lane, &event))
		write_event(tag, frame, lane, NULL);
}
NOKPROBE_SYMBOL(xtrace_clocked_event);
