// SPDX-License-Identifier: GPL-2.0
/* The slow path: whatever the trampolines cannot do themselves. */
#include <linux/kprobes.h>

#include "recording/log.h"
#include "recording/census.h"
#include "recording/watch.h"
#include "sled/catalog.h"
#include "sled/entry.h"

#define NO_RECORD (-1)

struct event {
	struct writer *writer;
	struct recording *recording;
	struct function *function;
	struct pt_regs *regs;
	struct buffer *buffer;
	struct xtrace_record *scratch;
	u32 frame;
	u8 lanes;		/* all that log it */
	bool shared;		/* it came through ftrace's list function */
	bool costly;		/* its next record needs a COST record, of @cost */
	struct cost cost;
};

static void set_recording(struct event *event, struct recording *recording)
{
	event->recording = recording;
	event->buffer = buffer_of(recording, event->writer->cpu);
	event->scratch = event->buffer->scratch[event->writer->level];
	event->costly = false;
	event->cost = (struct cost){};
}

static void charge(struct event *event, struct cost cost)
{
	event->costly = true;
	event->cost = cost_add(event->cost, cost);
}

/* At a call's last record, or at its tail jump: all that it has cost by @way. */
static void charge_call(struct event *event, struct cost way)
{
	u8 others = event->lanes & ~BIT(event->recording->lane);

	charge(event, cost_of_call(event->recording, event->function, way));
	if (others)
		charge(event, cost_of_others(event->function, others, event->recording->lane));
}

static struct xtrace_record call_record(const struct event *event, unsigned int kind, u64 now)
{
	return (struct xtrace_record){ TAG(kind) | event->function->id, event->frame, now };
}

static void copy_scratch(struct xtrace_record *to, const struct event *event, unsigned int slots,
			 u64 now)
{
	unsigned int i;

	for (i = 0; i < slots; i += record_slots(&event->scratch[i]))
		event->scratch[i].time = now;
	memcpy(to, event->scratch, slots * XTRACE_SLOT_SIZE);
}

/* A record of @kind, @slots of scratch, and one of @then: together, so all or none is lost. */
static __always_inline void log_call(const struct event *event, unsigned int kind,
				     unsigned int slots, int then, u64 now)
{
	struct xtrace_record *record = ring_reserve(
		&event->buffer->ring, event->costly + 1 + slots + (then != NO_RECORD), now);

	if (!record)
		return;
	if (event->costly)
		*record++ = (struct xtrace_record){ TAG(XTRACE_KIND_COST), cost_value(event->cost),
						    now };
	record[0] = call_record(event, kind, now);
	if (slots)
		copy_scratch(record + 1, event, slots, now);
	if (then != NO_RECORD)
		record[1 + slots] = call_record(event, then, now);
}

/* What copying @slots of scratch into the ring takes, by what the argument registers took. */
static s32 copying_time(const struct event *event, unsigned int slots)
{
	const unsigned int slots_measured = 1 + XTRACE_REGISTER_WORDS * sizeof(u64) / XTRACE_SLOT_SIZE;

	return event->recording->costs.words[XTRACE_REGISTER_WORDS].before * (s32)slots /
	       (s32)slots_measured;
}

/* A site that has a neighbour leads to the slow path, whichever way the call will leave. */
static void charge_sharing(struct event *event)
{
	struct cost slow = cost_half(event->recording->costs.slow);

	charge(event, (struct cost){ entry_shared_cost(event->function, event->regs) });
	if (call_is_usual(event->recording, event->function))
		charge(event, (struct cost){ slow.after, slow.before });
}

/* Returns the entry's time. */
static __always_inline u64 log_entered(struct event *event, int then)
{
	struct recording *recording = event->recording;
	struct xtrace_capture capture = capture_in_force(recording, event->function);
	bool timed = arguments_are_timed(capture);
	unsigned int slots = 0;
	u64 began = 0, now;

	if (event->shared)
		charge_sharing(event);
	if (timed)
		began = recording_now(recording);
	if (capture.words)
		slots = capture_arguments(event->scratch, capture, event->regs);
	now = recording_now(recording);
	if (timed)
		charge(event, (struct cost){ clock_span(recording, began, now),
					     copying_time(event, slots) });
	log_call(event, XTRACE_KIND_ENTRY, slots, then, now);
	return now;
}

static void log_exit(struct event *event, unsigned int kind, u64 now)
{
	struct recording *recording = event->recording;
	struct xtrace_capture capture;
	unsigned int slots = 0;

	if (recording->info.flags & XTRACE_RECORD_ARGS) {
		capture = capture_in_force(recording, event->function);
		slots = capture_result(event->scratch, capture, event->regs);
		if (result_is_timed(capture))
			charge(event, (struct cost){
				.after = clock_span(recording, now, recording_now(recording)) +
					 copying_time(event, slots) });
		else
			charge(event, recording->costs.result);
	}
	log_call(event, kind, slots, NO_RECORD, now);
}

static void log_own_event(const struct event *event)
{
	unsigned int slots = capture_event(event->scratch, event->regs);
	u64 now = recording_now(event->recording);
	struct xtrace_record *record = ring_reserve(&event->buffer->ring, slots, now);

	if (record)
		copy_scratch(record, event, slots, now);
}

static struct hook *try_hook(const struct event *event)
{
	struct hook *hook;

	if (event->function->never_hook)
		return NULL;
	hook = hook_return(event->recording, event->function->id, event->regs);
	if (!hook)
		ring_count_unhooked(&event->buffer->ring);
	return hook;
}

static void log_hooked_entry(struct event *event, bool watched)
{
	struct hook *hook = try_hook(event);
	u64 now;

	if (!watched && !hook) {
		ring_count_loss(&event->buffer->ring);
		return;
	}
	if (!watched) {
		watch_begin(event->writer, event->recording);
		watch_update_modes(event->writer->state);
		hook->under = true;
	}
	now = log_entered(event, hook ? XTRACE_KIND_TAIL_HOOKED : XTRACE_KIND_ABANDON);
	if (hook) {
		hook->at_entry = true;
		hook->start = now;
	}
}

static void log_entry(struct event *event)
{
	const struct function *function = event->function;
	unsigned int lane = event->recording->lane;
	bool watched = event->writer->state->watched & BIT(lane);

	if (function->logs_event) {
		if (watched)
			log_own_event(event);
	} else if (is_hooked_at_entry(function, lane)) {
		log_hooked_entry(event, watched);
	} else {
		log_entered(event, NO_RECORD);
	}
}

static void log_plain_exit(struct event *event)
{
	u64 now = recording_now(event->recording);

	if (!call_is_usual(event->recording, event->function))
		charge_call(event, event->recording->costs.slow);
	log_exit(event, XTRACE_KIND_EXIT, now);
}

static bool will_log_entry(const struct function *callee, unsigned int lane)
{
	return callee && !callee->logs_event &&
	       (READ_ONCE(callee->recorded) & ~READ_ONCE(callee->leaving) & BIT(lane));
}

static void log_tail(struct event *event, const struct function *callee)
{
	const struct costs *costs = &event->recording->costs;
	unsigned int kind = XTRACE_KIND_ABANDON;

	if (will_log_entry(callee, event->recording->lane))
		kind = XTRACE_KIND_TAIL;
	else if (!(callee && callee->never_hook) && try_hook(event))
		kind = XTRACE_KIND_TAIL_HOOKED;

	/* A usual call has entered by the trampoline alone, if the recording's clock allows that. */
	if (!call_is_usual(event->recording, event->function))
		charge_call(event, costs->tail);
	else if (event->recording->mode != MODE_SLOW)
		charge(event, cost_subtract(costs->tail, cost_half(costs->slow)));
	log_call(event, kind, 0, NO_RECORD, recording_now(event->recording));
}

static void count_loss(struct writer *writer)
{
	unsigned int lane;

	for_each_lane(lane, writer->state->watched)
		ring_count_loss(&buffer_of(recordings[lane], writer->cpu)->ring);
}

static void log_event(struct writer *writer, u32 tag, struct pt_regs *regs)
{
	struct function *function = catalog_function(tag & XTRACE_ID_MASK);
	struct event event = { writer, .function = function, .regs = regs,
			       .frame = regs_frame(regs), .shared = tag & TAG_SHARED };
	unsigned int kind = (tag & ~(TAG_INDIRECT | TAG_SHARED)) >> XTRACE_KIND_SHIFT;
	unsigned int lane, lanes = writer->state->watched;

	if (!function) {
		count_loss(writer);
		return;
	}
	if (kind == XTRACE_KIND_ENTRY)
		lanes |= function->under & writer->state->eligible;

	if (unlikely(writer->state->census))
		census_note(writer, function, event.shared);
	event.lanes = lanes & READ_ONCE(function->recorded);

	for_each_lane(lane, event.lanes) {
		set_recording(&event, recordings[lane]);
		if (kind == XTRACE_KIND_ENTRY)
			log_entry(&event);
		else if (function->logs_event || is_hooked_at_entry(function, lane))
			continue;
		else if (kind == XTRACE_KIND_EXIT)
			log_plain_exit(&event);
		else
			log_tail(&event, catalog_function(lanes_tail_callee(tag, regs)));
	}
}

__visible void xtrace_slow_path(u32 tag, struct pt_regs *regs)
{
	struct writer writer;

	if (tag != TAG_RESCHEDULE && writer_begin(&writer)) {
		log_event(&writer, tag, regs);
		writer_end(&writer);
	}

	/* A preemption that fell due while a trampoline held it off. */
	preempt_disable_notrace();
	preempt_enable_notrace();
}
NOKPROBE_SYMBOL(xtrace_slow_path);

static void charge_return(struct event *event, const struct hook *hook)
{
	const struct costs *costs = &event->recording->costs;

	if (!hook->at_entry) {
		/* A hooked call but for its entry. The tail jump has been charged. */
		charge(event, cost_add(costs->hooked,
				       cost_half(cost_subtract(costs->usual, costs->slow))));
		return;
	}
	charge_call(event, costs->hooked);
	/* Its exits are patched too, and have led to the slow path for nothing. */
	if (!event->function->hooked)
		charge(event, (struct cost){ cost_sum(costs->idle) / 2 });
}

void log_return(struct writer *writer, struct recording *recording, const struct hook *hook,
		struct pt_regs *regs)
{
	struct function *function = catalog_function(hook->function);
	struct event event = { writer, .function = function, .regs = regs, .frame = hook->frame };
	unsigned int lane = recording->lane;
	u64 now;

	if (!(writer->state->watched & BIT(lane)))
		return;

	if (function && (READ_ONCE(function->recorded) & BIT(lane))) {
		now = recording_now(recording);
		set_recording(&event, recording);
		event.lanes = writer->state->watched & function->recorded;
		charge_return(&event, hook);
		log_exit(&event, XTRACE_KIND_RETURN, now);
		if (hook->at_entry && (function->triggers & BIT(lane)))
			triggers_judge(recording, &event.buffer->ring, function->id,
				       now - hook->start, regs_return_value(regs));
	}
	if (hook->under) {
		watch_end(writer, recording, XTRACE_LEAVE_UNWATCHED);
		watch_update_modes(writer->state);
	}
}
