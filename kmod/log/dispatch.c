// SPDX-License-Identifier: GPL-2.0
/*
 * Does what an event's mode says, for a port whose trampolines handle only MODE_OFF and the
 * counter's modes themselves. They come here for all others, and when a chunk is full.
 */
#include <linux/kprobes.h>

#include "log/quick.h"

enum outcome {
	LOGGED,
	NEEDS_LONE_PATH,
	NEEDS_SLOW_PATH,
};

/* If a lane's chunk is full, that lane is added to *@tag. */
static __always_inline enum outcome log_jointly(u32 *tag, struct arch_regs *regs)
{
	unsigned int kind = *tag >> XTRACE_KIND_SHIFT;
	/* Pairs with set_route(). */
	unsigned int lanes = smp_load_acquire(&xtrace_joint_lanes[*tag % NR_IDS]);
	struct quick_event event = { .tag = *tag, .frame = arch_frame(regs) };
	const u32 *prices;

	if (kind == XTRACE_KIND_TAIL &&
	    READ_ONCE(xtrace_joint_lanes[arch_tail_callee(*tag, regs)]) != lanes)
		return NEEDS_SLOW_PATH;
	lanes &= raw_cpu_read(xtrace_watched);
	if (lanes & JOINT_LONE)
		return NEEDS_LONE_PATH;
	if (!lanes)
		return NEEDS_SLOW_PATH;

	prices = kind == XTRACE_KIND_TAIL ? xtrace_tail_prices[lanes] : xtrace_exit_prices[lanes];
	event.priced = kind != XTRACE_KIND_ENTRY;
	event.now = quick_now();
	for (; lanes; lanes &= lanes - 1) {
		unsigned long lane = bounded(__ffs(lanes));

		event.price = prices[lane];
		if (!quick_log(lane, &event)) {
			*tag |= lane << TAG_LANE_SHIFT;
			return NEEDS_SLOW_PATH;
		}
	}
	return LOGGED;
}

static __always_inline void log_with_values(u32 tag, unsigned long lane, struct arch_regs *regs)
{
	if (tag >> XTRACE_KIND_SHIFT == XTRACE_KIND_ENTRY)
		xtrace_values_entry(tag, arch_frame(regs), lane, regs->words);
	else if (tag >> XTRACE_KIND_SHIFT == XTRACE_KIND_EXIT)
		xtrace_values_exit(tag, arch_frame(regs), lane, regs->words);
	else
		xtrace_values_tail(tag, arch_frame(regs), lane, regs->words);
}

static __always_inline enum outcome log_quickly(u32 *tag, struct arch_regs *regs)
{
	/* Pairs with set_route(). */
	unsigned long lane = smp_load_acquire(&xtrace_routes[*tag % NR_IDS]);
	unsigned int mode = mode_in(raw_cpu_read(xtrace_modes), bounded(lane));

	if (mode == MODE_OFF)
		return NEEDS_SLOW_PATH;
	/* A jump that leaves the lane may need a return hook. */
	if (*tag >> XTRACE_KIND_SHIFT == XTRACE_KIND_TAIL &&
	    READ_ONCE(xtrace_routes[arch_tail_callee(*tag, regs)]) != lane)
		return NEEDS_LONE_PATH;

	if (mode == MODE_JOINT)
		return log_jointly(tag, regs);
	if (mode == MODE_VALUES)
		log_with_values(*tag, lane, regs);
	else if (mode == MODE_CLOCKED)
		xtrace_clocked_event(*tag, arch_frame(regs), lane, regs->words);
	else
		return NEEDS_SLOW_PATH;
	return LOGGED;
}

__visible void xtrace_dispatch(u32 tag, struct arch_regs *regs)
{
	enum outcome outcome;

	quick_begin();
	outcome = log_quickly(&tag, regs);
	quick_end();

	if (outcome == NEEDS_LONE_PATH)
		xtrace_lone_event(tag, regs);
	else if (outcome == NEEDS_SLOW_PATH)
		xtrace_slow_path(tag, regs);
}
NOKPROBE_SYMBOL(xtrace_dispatch);
