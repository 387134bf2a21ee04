// SPDX-License-Identifier: GPL-2.0
/*
 * Which recordings watch the task on each CPU. It is decided when the task changes,
 * and left in the lanes' modes, so that an event need not ask.
 */
#include "log/others.h"
#include "log/task.h"
#include "log/wakeup.h"
#include "log/watch.h"

unsigned long xtrace_live_lanes __read_mostly;
bool xtrace_paused __read_mostly;

void xtrace_watch_update_modes(struct cpu_state *state)
{
	struct lane *lane;
	u64 modes = 0, general = MODE_OFF;

	assert_writer();
	if (state->eligible | state->watched)
		general = MODE_JOINT;
	for_each_lane_in(lane, state->watched | state->census) {
		unsigned int mode = READ_ONCE(lane->mode);

		if (!(state->watched & BIT(lane->number)))
			mode = MODE_SLOW;
		if (mode == MODE_SLOW)
			general = MODE_SLOW;
		modes |= lane_mode(lane->number, mode);
	}
	this_cpu_write(xtrace_watched, state->watched | BIT(LANE_NONE) | JOINT_LONE);
	state->modes = modes | lane_mode(LANE_GENERAL, general);
}

/* An NMI's events must fall between TASK and LEAVE, hence the order in these two. */
void xtrace_watch_begin(struct writer *writer, struct lane *lane)
{
	struct buffer *buffer = buffer_of(lane, writer->cpu);
	struct cpu_state *state = writer->state;
	u64 now = lane_now(lane);
	struct xtrace_task task;

	xtrace_task_describe(lane, state->task, state->task->comm, &task);
	log_sized(&buffer->ring, sized_tag(XTRACE_KIND_TASK, 0, sizeof(task)), 0, now, &task);
	buffer->ring.task = task;
	stopwatch_set(&buffer->watched, !is_idle_task(state->task), now);
	WRITE_ONCE(state->watched, state->watched | BIT(lane->number));
}

void xtrace_watch_end(struct writer *writer, struct lane *lane, unsigned int how)
{
	struct buffer *buffer = buffer_of(lane, writer->cpu);
	struct cpu_state *state = writer->state;
	u64 now;

	WRITE_ONCE(state->watched, state->watched & ~BIT(lane->number));
	now = lane_now(lane);
	stopwatch_set(&buffer->watched, false, now);
	if (test_bit(lane->number, &xtrace_live_lanes))
		log_sized(&buffer->ring, sized_tag(XTRACE_KIND_LEAVE, how, 0), 0, now, NULL);
	buffer->ring.task.key = 0;
}

/* From one watched task to the next. One reservation keeps NMIs from between LEAVE and TASK. */
static void watch_pass_on(struct writer *writer, struct lane *lane, unsigned int how)
{
	struct buffer *buffer = buffer_of(lane, writer->cpu);
	struct task_struct *next = writer->state->task;
	u64 now = lane_now(lane);
	struct xtrace_record *record;
	struct xtrace_task task;

	xtrace_task_describe(lane, next, next->comm, &task);
	/* A chunk that is opened meanwhile names neither task, rather than the wrong one. */
	buffer->ring.task.key = 0;
	record = ring_reserve(&buffer->ring, 2 + sizeof(task) / XTRACE_SLOT_SIZE, now);
	if (record) {
		record[0] = (struct xtrace_record){ sized_tag(XTRACE_KIND_LEAVE, how, 0), 0, now };
		record[1] = (struct xtrace_record){ sized_tag(XTRACE_KIND_TASK, 0, sizeof(task)), 0,
						    now };
		memcpy(record + 2, &task, sizeof(task));
	}
	buffer->ring.task = task;
	stopwatch_set(&buffer->watched, !is_idle_task(next), now);
}

static bool covers_cpu(const struct writer *writer, const struct lane *lane)
{
	return buffer_of(lane, writer->cpu) && cpumask_test_cpu(writer->cpu, lane->filter.cpus);
}

static unsigned int lanes_here(const struct writer *writer)
{
	if (!writer->state->online || READ_ONCE(xtrace_paused))
		return 0;
	return READ_ONCE(xtrace_live_lanes);
}

static void count_busy(const struct writer *writer, struct lane *lane)
{
	struct buffer *buffer = buffer_of(lane, writer->cpu);

	if (buffer)
		stopwatch_set(&buffer->busy, !is_idle_task(writer->state->task),
			      lane_now(lane));
}

static bool is_under(struct task_struct *task, const struct lane *lane)
{
	struct hook *hook = NULL;

	while ((hook = xtrace_arch_next_hook(task, hook)))
		if (hook->under && hook->recording == lane->info.id)
			return true;
	return false;
}

static void forget_starts(unsigned int lanes, const struct task_struct *task)
{
	struct lane *lane;

	for_each_lane_in(lane, lanes & READ_ONCE(xtrace_live_lanes))
		if (lane->triggers.count || lane->triggers.has_conditions)
			start_forget(lane->triggers.starts, task);
}

/* Applies each lane's filter. @how is XTRACE_LEAVE_UNWATCHED unless the task has changed. */
static void filter_task(struct writer *writer, unsigned int how)
{
	bool switched = how != XTRACE_LEAVE_UNWATCHED;
	struct cpu_state *state = writer->state;
	unsigned int eligible = 0, wanted = 0, with_others = 0;
	struct lane *lane;

	for_each_lane_in(lane, lanes_here(writer)) {
		if (lane->info.max_overhead)
			count_busy(writer, lane);
		if (!covers_cpu(writer, lane))
			continue;
		if (lane->info.flags & XTRACE_RECORD_SCHEDULER)
			with_others |= BIT(lane->number);
		if (!xtrace_filter_passes(&lane->filter, state->task))
			continue;
		eligible |= BIT(lane->number);
		if (!lane->filter.has_under || is_under(state->task, lane))
			wanted |= BIT(lane->number);
	}
	forget_starts(~wanted, state->task);
	if (switched) {
		xtrace_others_leave(writer, with_others & ~state->watched, how);
		for_each_lane_in(lane, state->watched)
			if (lane->triggers.count && how != XTRACE_LEAVE_DEAD)
				xtrace_absence_begin(lane, how);
		for_each_lane_in(lane, wanted)
			xtrace_absence_end(lane, &buffer_of(lane, writer->cpu)->ring, state->task);
	}
	for_each_lane_in(lane, state->watched & ~wanted)
		xtrace_watch_end(writer, lane, how);
	if (switched)
		for_each_lane_in(lane, state->watched)
			watch_pass_on(writer, lane, how);
	for_each_lane_in(lane, wanted & ~state->watched)
		xtrace_watch_begin(writer, lane);
	xtrace_others_leave(writer, state->with_others & ~with_others & READ_ONCE(xtrace_live_lanes),
			    XTRACE_LEAVE_UNWATCHED);
	xtrace_others_enter(writer, with_others & ~wanted & (switched ? ~0U : ~state->with_others),
			    state->task->comm);
	state->with_others = with_others;
	WRITE_ONCE(state->eligible, eligible);
	state->census &= lanes_here(writer);
	xtrace_watch_update_modes(state);
}

void xtrace_watch_switch(struct writer *writer, struct task_struct *next, unsigned int how)
{
	if (how == XTRACE_LEAVE_DEAD)
		forget_starts(writer->state->watched, current);
	WRITE_ONCE(writer->state->eligible, 0);
	writer->state->task = next;
	filter_task(writer, how);
}

/* Not from within a context switch, where "current" is still the old task. */
void xtrace_watch_refresh(struct writer *writer)
{
	writer->state->task = current;
	filter_task(writer, XTRACE_LEAVE_UNWATCHED);
}

void xtrace_watch_rename(struct writer *writer, const char *name)
{
	struct lane *lane;

	for_each_lane_in(lane, writer->state->watched) {
		struct ring *ring = &buffer_of(lane, writer->cpu)->ring;

		xtrace_task_describe(lane, current, name, &ring->task);
		log_sized(ring,
			  sized_tag(XTRACE_KIND_TASK, XTRACE_TASK_RENAMED, sizeof(ring->task)), 0,
			  lane_now(lane), &ring->task);
	}
	xtrace_others_enter(writer, writer->state->with_others & ~writer->state->watched, name);
}

/* A task that is inside a function of --under has a hook. */
static bool may_be_watched(const struct lane *lane, struct task_struct *task)
{
	return xtrace_filter_passes(&lane->filter, task) &&
	       (!lane->filter.has_under || xtrace_arch_may_have_hooks(task));
}

void xtrace_watch_wake(struct writer *writer, struct task_struct *task, unsigned int by,
		       u32 interrupt)
{
	struct xtrace_wakeup wakeup = { .cpu = writer->cpu, .interrupt = interrupt };
	struct lane *lane;

	for_each_lane_in(lane, lanes_here(writer)) {
		struct buffer *buffer = buffer_of(lane, writer->cpu);
		bool watched = buffer && may_be_watched(lane, task), logged;
		u32 key;

		if (!watched && !(writer->state->with_others & BIT(lane->number)))
			continue;
		key = xtrace_task_key(task);
		xtrace_task_describe(lane, current, current->comm, &wakeup.waker);
		wakeup.time = lane_now(lane);
		logged = xtrace_wakeup_log(lane, &buffer->ring, key, by, &wakeup);
		if (watched && (!logged || lane->policy.overwrite))
			xtrace_wakeup_keep(lane, key, by, &wakeup, !logged);
	}
}

void xtrace_watch_refresh_here(void *unused)
{
	struct writer writer;

	if (writer_begin(&writer)) {
		xtrace_watch_refresh(&writer);
		writer_end(&writer);
	}
}
