// SPDX-License-Identifier: GPL-2.0
#include "log/lane.h"
#include "log/memory.h"
#include "log/tracepoint.h"

static void log_tracepoint(const struct logged_tracepoint *logged, const unsigned long *words,
			   const struct writer *writer)
{
	const struct lane *lane = xtrace_lanes[logged->lane];
	struct buffer *buffer = buffer_of(lane, writer->cpu);
	struct xtrace_record *scratch = buffer->scratch[writer->level], *record;
	struct arguments arguments = { .words = words };
	unsigned int slots;
	u64 now;

	if (!xtrace_plan_accepts(logged->plan, arguments, scratch))
		return;
	slots = xtrace_plan_log(logged->plan, arguments, scratch);
	now = lane_now(lane);
	record = ring_reserve(&buffer->ring, 1 + slots, now);
	if (!record)
		return;
	*record = (struct xtrace_record){ TAG(XTRACE_KIND_TRACEPOINT), logged->plan->id, now };
	copy_records(record + 1, scratch, slots, now);
}

/* A plan may name more words than the tracepoint has, and an interrupt's stack ends just above. */
static __always_inline bool is_on_stack(unsigned int word)
{
	const unsigned long *frame = __builtin_frame_address(0);
	u64 value;

	return word < ARCH_ARGUMENT_REGISTERS ||
	       xtrace_read_span(&value, (unsigned long)(frame + 2 + word - ARCH_ARGUMENT_REGISTERS),
				sizeof(long));
}

void xtrace_on_tracepoint(const struct logged_tracepoint *logged, ...)
{
	unsigned long words[XTRACE_TRACEPOINT_WORDS] = {};
	struct writer writer;
	unsigned int i;
	va_list list;

	if (!(this_cpu_read(xtrace_cpu_state.watched) & BIT(logged->lane)) || !writer_begin(&writer))
		return;
	if ((writer.state->watched & BIT(logged->lane)) && is_on_stack(logged->last_word)) {
		va_start(list, logged);
		for (i = 1; i <= logged->last_word; i++)
			words[i] = va_arg(list, unsigned long);
		va_end(list);
		log_tracepoint(logged, words, &writer);
	}
	writer_end(&writer);
}
