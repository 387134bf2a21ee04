// SPDX-License-Identifier: GPL-2.0
/*
 * Prints each CPU's last calls after an oops or a panic. They are copied before the
 * kernel begins its report, which makes thousands of calls of its own.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kdebug.h>
#include <linux/math64.h>

#include "log/lane.h"
#include "log/oops.h"

/* A second oops within this time is taken for a consequence of the first. */
#define QUIET_TIME (10 * HZ)

static unsigned long copied_at;
static atomic_t unprinted;

static bool wants_dump(const struct lane *lane)
{
	return (lane->info.flags & XTRACE_RECORD_OOPS) &&
	       lane_state(lane) == XTRACE_STATE_RUNNING;
}

static void copy_last_calls(struct buffer *buffer)
{
	u64 end = READ_ONCE(buffer->ring.opened), sequence = end - min(end, 2ULL);
	const struct xtrace_record *records;
	unsigned int i, slots, count = 0;

	for (; sequence < end; sequence++) {
		records = xtrace_ring_peek(&buffer->ring, sequence, &slots);
		for (i = 0; i < slots; i += 1 + payload_slots(&records[i]))
			if (record_kind(&records[i]) < XTRACE_KIND_SIZED)
				buffer->last_calls[count++ % LAST_CALLS] = records[i];
	}
	buffer->nr_last_calls = count;
}

void xtrace_oops_copy_calls(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			    struct ftrace_regs *regs)
{
	unsigned long last = READ_ONCE(copied_at);
	struct lane *lane;
	struct buffer *buffer;
	unsigned long flags;

	if (time_in_range(jiffies, last, last + QUIET_TIME) ||
	    cmpxchg(&copied_at, last, jiffies) != last)
		return;

	raw_local_irq_save(flags);
	for_each_lane(lane) {
		if (!wants_dump(lane))
			continue;
		for_each_buffer(buffer, lane)
			copy_last_calls(buffer);
	}
	atomic_set(&unprinted, 1);
	raw_local_irq_restore(flags);
}

static void print_last_calls(const struct lane *lane, const struct buffer *buffer)
{
	static const char *const verbs[XTRACE_KIND_SIZED] = {
		[XTRACE_KIND_ENTRY] = "->",
		[XTRACE_KIND_EXIT] = "<-",
		[XTRACE_KIND_TAIL] = "jump from",
		[XTRACE_KIND_RETURN] = "<-",
	};
	unsigned int count = buffer->nr_last_calls;
	unsigned int i = count - min_t(unsigned int, count, LAST_CALLS);
	u64 last = buffer->last_calls[(count - 1) % LAST_CALLS].time;

	if (count)
		pr_emerg("last calls on CPU %u, in recording %u:\n", buffer->ring.cpu,
			 lane->info.id);
	for (; i < count; i++) {
		const struct xtrace_record *record = &buffer->last_calls[i % LAST_CALLS];
		const struct tracee *tracee = tracee_of(record->tag & XTRACE_ID_MASK);
		const char *verb = verbs[record_kind(record) % XTRACE_KIND_SIZED];
		u64 before = clamp_t(s64, last - record->time, 0, BIT_ULL(48));

		if (tracee && verb)
			pr_emerg("%12lld ns  %s %s\n",
				 -(s64)mul_u64_u64_div_u64(before, NSEC_PER_SEC,
							   lane->info.clock_hz),
				 verb, tracee->names);
	}
}

int xtrace_oops_print_calls(struct notifier_block *block, unsigned long event, void *data)
{
	struct lane *lane;
	struct buffer *buffer;

	if (!atomic_xchg(&unprinted, 0))
		return NOTIFY_DONE;
	for_each_lane(lane) {
		if (!wants_dump(lane))
			continue;
		for_each_buffer(buffer, lane)
			print_last_calls(lane, buffer);
	}
	return NOTIFY_DONE;
}

int xtrace_oops_print_calls_on_die(struct notifier_block *block, unsigned long event, void *data)
{
	return event == DIE_OOPS ? xtrace_oops_print_calls(block, event, data) : NOTIFY_DONE;
}
NOKPROBE_SYMBOL(xtrace_oops_print_calls_on_die);

void xtrace_oops_arm(void)
{
	copied_at = jiffies - 2 * QUIET_TIME;
}
