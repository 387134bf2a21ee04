// SPDX-License-Identifier: GPL-2.0
/* The slow path: whatever the trampolines and the quick path cannot do. */
#include <linux/kprobes.h>

#include "log/charge.h"
#include "log/log.h"
#include "log/quick.h"
#include "log/watch.h"

#define NO_RECORD (-1)

static void set_probe(struct event *event, const struct probe *probe)
{
	event->probe = probe;
	event->lane = xtrace_lanes[probe->selection];
	event->buffer = buffer_of(event->lane, event->writer->cpu);
	event->scratch = event->buffer->scratch[event->writer->level];
	event->costly = false;
	event->cost = (struct cost){};
}

static struct xtrace_record call_record(const struct event *event, unsigned int kind, u64 now)
{
	return (struct xtrace_record){ TAG(kind) | event->tracee->id, event->frame, now };
}

/*
 * Logs these in one reservation, so that all or none of them are lost:
 *
 *   [COST]  @kind  [@slots of scratch]  [@then]
 */
static __always_inline void log_call(const struct event *event, unsigned int kind,
				     unsigned int slots, int then, u64 now)
{
	unsigned int total = event->costly + 1 + slots + (then != NO_RECORD);
	struct xtrace_record *record = ring_reserve(&event->buffer->ring, total, now);

	if (!record)
		return;
	if (event->costly)
		*record++ = (struct xtrace_record){ TAG(XTRACE_KIND_COST), cost_value(event->cost), now };
	record[0] = call_record(event, kind, now);
	if (slots)
		copy_records(record + 1, event->scratch, slots, now);
	if (then != NO_RECORD)
		record[1 + slots] = call_record(event, then, now);
}

/* What copying @slots of scratch into the ring takes, scaled from the argument registers. */
static s32 copying_time(const struct event *event, s32 slots)
{
	const s32 measured = 1 + ARCH_ARGUMENT_REGISTERS * sizeof(u64) / XTRACE_SLOT_SIZE;

	return event->lane->costs.words[ARCH_ARGUMENT_REGISTERS].before * slots / measured;
}

static struct arguments arguments_in(const struct event *event)
{
	return (struct arguments){ .regs = event->regs };
}

/* The callers wait at the end of the scratch, for the values to be logged before them. */
static struct xtrace_record *waiting_callers(const struct event *event)
{
	return event->scratch + ARRAY_SIZE(event->buffer->scratch[0]) - (1 + XTRACE_MAX_CALLERS / 2);
}

/* Returns false if the call is rejected. It unwinds now, since a hook stops some unwinders. */
static noinline bool begin_plan(struct event *event)
{
	const struct xtrace_plan *plan = event->probe->plan;
	struct lane *lane = event->lane;
	u64 began = lane_now(lane);

	if (!xtrace_plan_accepts(plan, arguments_in(event), event->scratch)) {
		start_disown(lane->triggers.starts, arch_stack_pointer(event->regs));
		return false;
	}
	event->caller_slots = xtrace_plan_log_callers(plan, event->tracee, waiting_callers(event));
	charge(event, (struct cost){ clock_span(&lane->clock, began, lane_now(lane)) });
	return true;
}

/* Adds to the @slots of scratch that are in use, and returns their new number. */
static noinline unsigned int capture_planned(struct event *event, unsigned int slots)
{
	const struct xtrace_record *callers = waiting_callers(event);
	unsigned int i;

	slots += xtrace_plan_log(event->probe->plan, arguments_in(event), event->scratch + slots);
	for (i = 0; i < event->caller_slots; i++)
		event->scratch[slots++] = callers[i];
	return slots;
}

/* Returns the entry's time. */
static __always_inline u64 log_entry(struct event *event, int then)
{
	struct xtrace_capture capture = capture_of(event);
	bool timed = arguments_are_timed(capture);
	struct lane *lane = event->lane;
	unsigned int slots = 0;
	u64 began = 0, now;

	if (event->shared || event->first_lane || event->probe->plan)
		xtrace_charge_detour(event);
	if (timed)
		began = lane_now(lane);
	if (capture.words)
		slots = xtrace_capture_arguments(event->scratch, capture, event->regs);
	if (event->probe->plan) {
		began = timed ? began : lane_now(lane);
		timed = true;
		slots = capture_planned(event, slots);
	}
	now = lane_now(lane);
	if (timed)
		charge(event, (struct cost){ clock_span(&lane->clock, began, now),
					     copying_time(event, slots) });
	log_call(event, XTRACE_KIND_ENTRY, slots, then, now);
	return now;
}

static void log_exit(struct event *event, unsigned int kind, u64 now)
{
	struct lane *lane = event->lane;
	struct xtrace_capture capture;
	unsigned int slots = 0;
	struct cost cost;

	if (lane->info.flags & XTRACE_RECORD_ARGS) {
		capture = capture_of(event);
		slots = xtrace_capture_result(event->scratch, capture, event->regs);
		cost = lane->costs.result;
		if (result_is_timed(capture))
			cost = (struct cost){ 0, clock_span(&lane->clock, now, lane_now(lane)) +
						 copying_time(event, slots) };
		charge(event, cost);
	}
	log_call(event, kind, slots, NO_RECORD, now);
}

/* Logs the bytes that were passed to xtrace_log_event(), in place of the call. */
static void log_user_event(const struct event *event)
{
	unsigned int slots = xtrace_capture_event(event->scratch, event->regs);
	u64 now = lane_now(event->lane);
	struct xtrace_record *record = ring_reserve(&event->buffer->ring, slots, now);

	if (record)
		copy_records(record, event->scratch, slots, now);
}

static struct hook *try_hook(const struct event *event)
{
	struct hook *hook;

	if (event->tracee->never_hook)
		return NULL;
	hook = lane_hook_return(event->lane, event->tracee, event->regs);
	if (!hook)
		xtrace_ring_count_unhooked(&event->buffer->ring);
	return hook;
}

/* A task that is not @watched comes here only by entering a function of --under. */
static void log_hooked_entry(struct event *event, bool watched)
{
	struct hook *hook = try_hook(event);
	u64 now;

	if (!watched && !hook) {
		xtrace_ring_count_loss(&event->buffer->ring);
		return;
	}
	if (!watched) {
		xtrace_watch_begin(event->writer, event->lane);
		xtrace_watch_update_modes(event->writer->state);
		hook->under = true;
	}
	now = log_entry(event, hook ? XTRACE_KIND_TAIL_HOOKED : XTRACE_KIND_ABANDON);
	if (hook) {
		hook->at_entry = true;
		hook->start = now;
	}
}

/* A neighbour may divert the call, or run it lower on the stack, so only a hook sees its end. */
static void log_tested_entry(struct event *event)
{
	unsigned long sp = arch_stack_pointer(event->regs);
	struct start *start = start_of(event->lane->triggers.starts, sp);
	bool claimed = start_claim(start, sp);

	if (claimed && !event->shared) {
		start->time = log_entry(event, NO_RECORD);
		return;
	}
	/* Its exit must not find what an earlier call has left there. */
	if (claimed)
		start_release(start);
	log_hooked_entry(event, true);
}

static void take_entry(struct event *event)
{
	bool watched = event->writer->state->watched & BIT(event->lane->number);

	if (event->probe->plan && !begin_plan(event))
		return;
	if (event->tracee->logs_event) {
		if (watched)
			log_user_event(event);
	} else if (probe_hooks_entry(event->probe, event->tracee)) {
		log_hooked_entry(event, watched);
	} else if (probe_keeps_start(event->probe)) {
		log_tested_entry(event);
	} else {
		log_entry(event, NO_RECORD);
	}
}

/* False if the call has no start in the table: it is hooked, or began unseen. */
static bool take_start(const struct event *event, u64 *time)
{
	unsigned long sp = arch_stack_pointer(event->regs);
	struct start *start = start_of(event->lane->triggers.starts, sp);

	if (!start_is_held(start, sp, event->probe->logs_since))
		return false;
	*time = start->time;
	start_release(start);
	return true;
}

static void test_triggers(const struct event *event, u64 start, u64 now)
{
	const struct xtrace_trigger *trigger = trigger_met(event->probe, now - start, event->regs);

	if (trigger)
		xtrace_trigger_fire(event->lane, &event->buffer->ring, event->tracee, trigger,
				    &(struct xtrace_caught){ start, now, event->frame,
							     event->writer->cpu });
}

static void take_exit(struct event *event)
{
	u64 now = lane_now(event->lane), start = now;

	if (probe_keeps_start(event->probe) && !take_start(event, &start))
		return;
	/* A trampoline that finds its chunk full comes here too, and pays nothing for that. */
	if (!is_routed_to_lane(event))
		xtrace_charge_call(event, event->lane->costs.slow);
	log_exit(event, XTRACE_KIND_EXIT, now);
	test_triggers(event, start, now);
}

static void take_tail(struct event *event, const struct tracee *callee)
{
	const struct costs *costs = &event->lane->costs;
	unsigned int kind = XTRACE_KIND_ABANDON;
	struct hook *hook = NULL;
	u64 start = 0;

	if (probe_keeps_start(event->probe) && !take_start(event, &start))
		return;
	if (ends_with_callee(event->probe, callee))
		kind = XTRACE_KIND_TAIL;
	else if (!(callee && callee->never_hook))
		hook = try_hook(event);
	if (hook) {
		kind = XTRACE_KIND_TAIL_HOOKED;
		hook->start = start;
	}
	xtrace_charge_call(event, hook ? costs->leaves : costs->tail);
	xtrace_charge_other_hooks(event, callee);
	log_call(event, kind, 0, NO_RECORD, lane_now(event->lane));
}

static void count_loss(struct writer *writer)
{
	struct lane *lane;

	for_each_lane_in(lane, writer->state->watched)
		xtrace_ring_count_loss(&buffer_of(lane, writer->cpu)->ring);
}

/* The entry of a function of --under is logged by a lane that does not watch the task yet. */
static u8 lanes_logging(const struct tracee *tracee, const struct cpu_state *state, bool is_entry)
{
	const struct probe *probe;
	u8 lanes = 0;

	for_each_probe(probe, tracee) {
		u8 open = state->watched;

		if (is_entry && probe->under)
			open |= state->eligible;
		if (probe_logs(probe))
			lanes |= open & BIT(probe->selection);
	}
	return lanes;
}

static void take_event(struct writer *writer, u32 tag, struct arch_regs *regs)
{
	unsigned int kind = (tag & ~(TAG_INDIRECT | TAG_SHARED)) >> XTRACE_KIND_SHIFT;
	struct tracee *tracee = tracee_of(tag % NR_IDS);
	const struct probe *probe;
	struct event event;

	if (!tracee) {
		count_loss(writer);
		return;
	}
	event.writer = writer;
	event.tracee = tracee;
	event.regs = regs;
	event.frame = arch_frame(regs);
	event.shared = tag & TAG_SHARED;
	event.first_lane = (tag & XTRACE_ID_MASK) >> TAG_LANE_SHIFT;
	event.lanes = lanes_logging(tracee, writer->state, kind == XTRACE_KIND_ENTRY);
	if (unlikely(writer->state->census))
		xtrace_census_note(writer, tracee, event.shared);

	for_each_probe(probe, tracee) {
		if (!(event.lanes & BIT(probe->selection)) || probe->selection < event.first_lane)
			continue;
		set_probe(&event, probe);
		if (kind == XTRACE_KIND_ENTRY)
			take_entry(&event);
		else if (tracee->logs_event || probe_hooks_entry(probe, tracee))
			continue;
		else if (kind == XTRACE_KIND_EXIT)
			take_exit(&event);
		else
			take_tail(&event, tracee_of(arch_tail_callee(tag, regs)));
	}
}

__visible void xtrace_slow_path(u32 tag, struct arch_regs *regs)
{
	struct writer writer;

	if (tag != TAG_RESCHEDULE && writer_begin(&writer)) {
		take_event(&writer, tag, regs);
		writer_end(&writer);
	}

	/* Takes a preemption that fell due while WRITING_BIAS held it off. */
	preempt_disable_notrace();
	preempt_enable_notrace();
}
NOKPROBE_SYMBOL(xtrace_slow_path);

/* Interrupts may be on here, but a tracee is not freed while its function is running. */
void xtrace_shared_entry(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			 struct ftrace_regs *regs)
{
	u32 id = xtrace_directory_find(ip);
	struct tracee *tracee = tracee_of(id);
	/* Pairs with set_route(). */
	u8 route = smp_load_acquire(&xtrace_routes[id]);
	struct arch_regs room;

	if (tracee && !READ_ONCE(tracee->shared))
		WRITE_ONCE(tracee->shared, true);
	if (mode_in(this_cpu_read(xtrace_modes), route) != MODE_OFF)
		xtrace_slow_path(TAG(XTRACE_KIND_ENTRY) | TAG_SHARED | id,
				 arch_ftrace_arguments(regs, &room));
	else
		this_cpu_add(xtrace_filtered[route], SHARED_WEIGHT);
}
NOKPROBE_SYMBOL(xtrace_shared_entry);

static void take_return(struct writer *writer, struct lane *lane, const struct hook *hook,
			struct arch_regs *regs)
{
	struct tracee *tracee = tracee_of(hook->function);
	const struct probe *probe = tracee ? probe_find(tracee, lane->number) : NULL;
	struct event event = { writer, tracee, regs, hook->frame };
	u64 now;

	if (probe_logs(probe)) {
		now = lane_now(lane);
		event.lanes = lanes_logging(tracee, writer->state, false);
		set_probe(&event, probe);
		xtrace_charge_return(&event, hook);
		log_exit(&event, XTRACE_KIND_RETURN, now);
		if (probe->nr_triggers)
			test_triggers(&event, hook->start, now);
	}
	if (hook->under) {
		xtrace_watch_end(writer, lane, XTRACE_LEAVE_UNWATCHED);
		xtrace_watch_update_modes(writer->state);
	}
}

static noinline void write_return(struct hook *hook, struct arch_regs *regs)
{
	struct writer writer;
	struct lane *lane;

	if (!writer_begin(&writer))
		return;
	lane = READ_ONCE(xtrace_lanes[hook->lane]);
	if (lane && lane->info.id == hook->recording && (writer.state->watched & BIT(hook->lane)))
		take_return(&writer, lane, hook, regs);
	hook->under = false;
	writer_end(&writer);
}
NOKPROBE_SYMBOL(write_return);

void xtrace_hook_returned(struct hook *hook, struct arch_regs *regs)
{
	if (!hook->price || !quick_return(hook))
		write_return(hook, regs);
}
NOKPROBE_SYMBOL(xtrace_hook_returned);
