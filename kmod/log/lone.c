// SPDX-License-Identifier: GPL-2.0
/*
 * The quick path of a function's lone probe: one that is the only one there, in a plain lane.
 * It keeps the starts of calls for triggers, and sets return hooks. A function here that returns
 * false has logged nothing, and leaves the event to the slow path.
 */
#include <linux/kprobes.h>

#include "log/quick.h"

/* The exit that meets a trigger goes to the slow path, since its TRIGGER must follow at once. */
static __always_inline bool log_tested(const struct probe *probe, unsigned long lane, u32 tag,
				       struct arch_regs *regs)
{
	unsigned long sp = arch_stack_pointer(regs);
	struct start *start = start_of(xtrace_lanes[lane]->triggers.starts, sp);
	struct quick_event event = { .tag = tag, .frame = arch_frame(regs) };

	switch (tag >> XTRACE_KIND_SHIFT) {
	case XTRACE_KIND_ENTRY:
		if (!start_claim(start, sp))
			return false;
		event.now = quick_now();
		start->time = event.now;
		return quick_log(lane, &event);
	case XTRACE_KIND_EXIT:
		if (!start_is_held(start, sp, probe->logs_since))
			return false;
		event.now = quick_now();
		event.priced = true;
		event.price = READ_ONCE(probe->tracee->price);
		if (trigger_met(probe, event.now - start->time, regs) || !quick_log(lane, &event))
			return false;
		start_release(start);
		return true;
	default:
		return false;
	}
}

/* Only a jump to a function that no recording wants. */
static __always_inline bool jump_needs_hook(u32 tag, struct arch_regs *regs)
{
	const struct tracee *callee = tracee_of(arch_tail_callee(tag, regs));

	return !callee ||
	       (READ_ONCE(xtrace_routes[callee->id % NR_IDS]) == LANE_NONE && !callee->never_hook);
}

/* Setting a hook runs the kernel's code, so this is a writer. */
static noinline bool log_hooked(const struct probe *probe, u32 tag, struct arch_regs *regs)
{
	const struct lane *lane = xtrace_lanes[bounded(probe->selection)];
	const struct tracee *tracee = probe->tracee;
	bool at_entry = tag >> XTRACE_KIND_SHIFT == XTRACE_KIND_ENTRY;
	struct xtrace_record *record;
	struct hook *hook = NULL;
	struct writer writer;
	u64 now;

	if (at_entry != tracee->hooked || tracee->never_hook ||
	    !(at_entry || jump_needs_hook(tag, regs)) || !writer_begin_in_quick_path(&writer))
		return false;
	if (writer.state->watched & BIT(lane->number))
		hook = lane_hook_return(lane, tracee, regs);
	if (hook) {
		hook->at_entry = at_entry;
		hook->price = at_entry ? lane->costs.hooked_price : lane->costs.leaves_price;
		now = quick_now();
		record = ring_reserve(&buffer_of(lane, writer.cpu)->ring, at_entry + 1, now);
		if (record && at_entry)
			*record++ = (struct xtrace_record){ tag, hook->frame, now };
		if (record)
			*record = (struct xtrace_record){ TAG(XTRACE_KIND_TAIL_HOOKED) | tracee->id,
							  hook->frame, now };
	}
	writer_end_in_quick_path(&writer);
	return hook;
}
NOKPROBE_SYMBOL(log_hooked);

static __always_inline bool log_lone(const struct probe *probe, u32 tag, struct arch_regs *regs)
{
	unsigned long lane = bounded(probe->selection);

	if (!quick_is_open(lane))
		return false;
	return probe->nr_triggers ? log_tested(probe, lane, tag, regs) : log_hooked(probe, tag, regs);
}

__visible void xtrace_lone_event(u32 tag, struct arch_regs *regs)
{
	const struct probe *probe = READ_ONCE(xtrace_tracees[tag & XTRACE_ID_MASK]->lone);

	quick_begin();
	if (likely(probe && log_lone(probe, tag, regs))) {
		quick_end();
		return;
	}
	quick_end();
	xtrace_slow_path(tag, regs);
}
NOKPROBE_SYMBOL(xtrace_lone_event);
