// SPDX-License-Identifier: GPL-2.0
/*
 * The quick path of a function's lone probe: one that is the only one there, in a plain lane.
 * It keeps the starts of calls for triggers, sets return hooks, and carries out simple plans. A
 * function here that returns false has logged nothing, and leaves the event to the slow path.
 */
#include <linux/kprobes.h>

#include "log/memory.h"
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

enum verdict {
	ACCEPTED,
	REJECTED,
	UNDECIDED,	/* it has come to an address outside the linear map */
};

static __always_inline enum verdict take_steps(const struct xtrace_step *first,
					       const struct xtrace_step *end,
					       struct arch_regs *regs, bool is_condition, u64 *values)
{
	const struct xtrace_step *step = first;
	u64 value = 0;

	while (step < end) {
		unsigned int operation = step->operation;

		if (operation == XTRACE_STEP_ARGUMENT) {
			value = arch_argument(regs, step->operand);
			if (step->size < sizeof(long))
				value &= BIT(8 * (step->size % sizeof(long))) - 1;
		} else if (operation == XTRACE_STEP_LOAD) {
			if (!read_linear(&value, value + step->operand, step->size))
				return UNDECIDED;
		} else if (is_condition && operation == XTRACE_STEP_COMPARE) {
			unsigned int next = step_compare(step, value, step->operand) ? step->if_true :
										       step->if_false;

			if (next == XTRACE_REJECT)
				return REJECTED;
			step = first + next;
			continue;
		} else if (!is_condition && operation == XTRACE_STEP_LOG) {
			*values++ = value;
		} else if (operation == XTRACE_STEP_CURRENT) {
			value = (unsigned long)current;
		} else {
			value = step_compute(step, value);
		}
		step++;
	}
	return ACCEPTED;
}

/*   COST  ENTRY  [VALUES]   */
static noinline bool log_accepted(const struct probe *probe, u32 tag, struct arch_regs *regs)
{
	const struct lane *lane = xtrace_lanes[bounded(probe->selection)];
	const struct xtrace_plan *plan = probe->plan;
	const struct xtrace_step *steps = plan->steps;
	unsigned int count = plan->nr_values;
	u64 began = quick_now(), now, values[QUICK_VALUES] = {};
	struct xtrace_record *record;

	if (take_steps(steps + plan->nr_tests, steps + plan->nr_steps, regs, false, values) != ACCEPTED)
		return false;
	now = quick_now();
	if (probe_keeps_start(probe)) {
		struct start *start = start_of(lane->triggers.starts, arch_stack_pointer(regs));

		if (!start_claim(start, arch_stack_pointer(regs)))
			return false;
		start->time = now;
	}
	if (!quick_reserve(bounded(lane->number), 2 + values_slots(count), &record))
		return false;
	*record++ = (struct xtrace_record){
		TAG(XTRACE_KIND_COST), min(clock_span(&lane->clock, began, now), XTRACE_COST_MAX), now
	};
	*record++ = (struct xtrace_record){ tag, arch_frame(regs), now };
	if (!count)
		return true;
	*record++ = (struct xtrace_record){ sized_tag(XTRACE_KIND_VALUES, count, count * sizeof(u64)),
					    BIT(count % BITS_PER_LONG) - 1, now };
	static_assert(sizeof(values) == 2 * XTRACE_SLOT_SIZE);
	memcpy(record, values, XTRACE_SLOT_SIZE);
	if (count > 2)
		memcpy(record + 1, values + 2, XTRACE_SLOT_SIZE);
	return true;
}
NOKPROBE_SYMBOL(log_accepted);

static __always_inline bool log_planned_entry(const struct probe *probe, unsigned long lane, u32 tag,
					      struct arch_regs *regs)
{
	const struct xtrace_step *steps = probe->plan->steps;
	enum verdict verdict;

	/* This may be the fault of a load here, and the same load would fault again. */
	if (nested_writers() > 1)
		return false;
	verdict = take_steps(steps, steps + probe->plan->nr_tests, regs, true, NULL);
	if (verdict == REJECTED)
		start_disown(xtrace_lanes[lane]->triggers.starts, arch_stack_pointer(regs));
	return verdict == ACCEPTED ? log_accepted(probe, tag, regs) : verdict == REJECTED;
}

static __always_inline bool log_planned_exit(const struct probe *probe, unsigned long lane, u32 tag,
					     struct arch_regs *regs)
{
	struct quick_event event = { .tag = tag, .priced = true };
	unsigned long sp = arch_stack_pointer(regs);

	/* It was rejected, or has a hook. */
	if (probe_keeps_start(probe))
		return READ_ONCE(start_of(xtrace_lanes[lane]->triggers.starts, sp)->sp) != sp ||
		       log_tested(probe, lane, tag, regs);
	if (tag >> XTRACE_KIND_SHIFT != XTRACE_KIND_EXIT)
		return false;
	event.frame = arch_frame(regs);
	event.now = quick_now();
	event.price = READ_ONCE(probe->tracee->price);
	return quick_log(lane, &event);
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

static __always_inline bool log_unplanned(const struct probe *probe, unsigned long lane, u32 tag,
					  struct arch_regs *regs)
{
	return probe->nr_triggers ? log_tested(probe, lane, tag, regs) : log_hooked(probe, tag, regs);
}

/* Each way is a function of its own, so that it saves only the registers that it needs. */
#define DEFINE_WAY(name)								\
static noinline void name##_event(u32 tag, struct arch_regs *regs, const struct probe *probe)	\
{											\
	unsigned long lane = bounded(probe->selection);					\
											\
	if (likely(quick_is_open(lane) && log_##name(probe, lane, tag, regs)))		\
		quick_end();								\
	else										\
		leave_to_slow_path(tag, regs);						\
}											\
NOKPROBE_SYMBOL(name##_event)

static __always_inline void leave_to_slow_path(u32 tag, struct arch_regs *regs)
{
	quick_end();
	xtrace_slow_path(tag, regs);
}

DEFINE_WAY(unplanned);
DEFINE_WAY(planned_entry);
DEFINE_WAY(planned_exit);

__visible void xtrace_lone_event(u32 tag, struct arch_regs *regs)
{
	const struct probe *probe = READ_ONCE(xtrace_tracees[tag & XTRACE_ID_MASK]->lone);

	quick_begin();
	if (unlikely(!probe))
		leave_to_slow_path(tag, regs);
	else if (!probe->plan)
		unplanned_event(tag, regs, probe);
	else if (tag >> XTRACE_KIND_SHIFT == XTRACE_KIND_ENTRY)
		planned_entry_event(tag, regs, probe);
	else
		planned_exit_event(tag, regs, probe);
}
NOKPROBE_SYMBOL(xtrace_lone_event);
