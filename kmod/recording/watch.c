// SPDX-License-Identifier: GPL-2.0
/*
 * Which recordings watch the task on each CPU. It is decided when the task changes,
 * and left in the lanes' modes, so that an event need not ask.
 */
#include <linux/pid_namespace.h>
#include <linux/random.h>

#include "recording/hook.h"
#include "recording/log.h"
#include "recording/wakeup.h"
#include "recording/watch.h"

DEFINE_PER_CPU(struct cpu_state, xtrace_cpu_state);

static_assert(sizeof_field(struct xtrace_task, name) >= TASK_COMM_LEN);

static unsigned long live_lanes __read_mostly;
static bool paused __read_mostly;
static u32 key_factors[2] __ro_after_init;

/*
 * A keyed, invertible hash of the number of the task's stack, which exec does not change.
 * Stacks are aligned to their size, so 32 bits tell all apart that lie within 64 TiB.
 */
static u32 key_of(const struct task_struct *task)
{
	u32 key = (unsigned long)task->stack / THREAD_SIZE * key_factors[0];

	key = (key ^ key >> 16) * key_factors[1];
	return key ^ key >> 16 ?: 1;
}

static u32 id_in(struct pid_namespace *namespace, struct task_struct *task, enum pid_type type)
{
	if (namespace == &init_pid_ns || is_idle_task(task))
		return type == PIDTYPE_PID ? task->pid : task->tgid;
	return __task_pid_nr_ns(task, type, namespace) ?: XTRACE_TID_HIDDEN;
}

static void describe(const struct recording *recording, struct task_struct *task, const char *name,
		     struct xtrace_task *described)
{
	described->key = key_of(task);
	described->run = task->nvcsw + task->nivcsw;
	described->tid = id_in(recording->filter.pid_ns, task, PIDTYPE_PID);
	described->pid = id_in(recording->filter.pid_ns, task, PIDTYPE_TGID);
	strscpy_pad(described->name, name, sizeof(described->name));
}

void watch_update_modes(struct cpu_state *state)
{
	unsigned int lane;
	u64 modes = 0;

	if (state->eligible | state->watched | state->census)
		modes = lane_mode(LANE_GENERAL, MODE_SLOW);
	for_each_lane(lane, state->watched)
		modes |= lane_mode(lane, READ_ONCE(recordings[lane]->mode));
	for_each_lane(lane, state->census & ~state->watched)
		modes |= lane_mode(lane, MODE_SLOW);
	state->modes = modes;
}

/* An NMI's events must fall between TASK and LEAVE, hence the order in these two. */
void watch_begin(struct writer *writer, struct recording *recording)
{
	struct buffer *buffer = buffer_of(recording, writer->cpu);
	struct cpu_state *state = writer->state;
	u64 now = recording_now(recording);
	struct xtrace_task task;

	describe(recording, state->task, state->task->comm, &task);
	log_sized(&buffer->ring, sized_tag(XTRACE_KIND_TASK, 0, sizeof(task)), 0, now, &task);
	buffer->ring.task = task;
	stopwatch_set(&buffer->watched, !is_idle_task(state->task), now);
	WRITE_ONCE(state->watched, state->watched | BIT(recording->lane));
}

void watch_end(struct writer *writer, struct recording *recording, unsigned int how)
{
	struct buffer *buffer = buffer_of(recording, writer->cpu);
	struct cpu_state *state = writer->state;
	u64 now;

	WRITE_ONCE(state->watched, state->watched & ~BIT(recording->lane));
	now = recording_now(recording);
	stopwatch_set(&buffer->watched, false, now);
	if (test_bit(recording->lane, &live_lanes))
		log_sized(&buffer->ring, sized_tag(XTRACE_KIND_LEAVE, how, 0), 0, now, NULL);
	buffer->ring.task.key = 0;
}

/* From one watched task to the next: LEAVE and TASK together, for an NMI has no place between. */
static void watch_pass_on(struct writer *writer, struct recording *recording, unsigned int how)
{
	struct buffer *buffer = buffer_of(recording, writer->cpu);
	struct task_struct *next = writer->state->task;
	u64 now = recording_now(recording);
	struct xtrace_record *record;
	struct xtrace_task task;

	describe(recording, next, next->comm, &task);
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

static bool is_eligible(const struct writer *writer, const struct recording *recording)
{
	return buffer_of(recording, writer->cpu) &&
	       cpumask_test_cpu(writer->cpu, recording->filter.cpus) &&
	       filter_passes(&recording->filter, writer->state->task);
}

static unsigned int lanes_here(const struct writer *writer)
{
	return writer->state->online && !READ_ONCE(paused) ? READ_ONCE(live_lanes) : 0;
}

static void count_busy(const struct writer *writer, struct recording *recording)
{
	struct buffer *buffer = buffer_of(recording, writer->cpu);

	if (buffer)
		stopwatch_set(&buffer->busy, !is_idle_task(writer->state->task),
			      recording_now(recording));
}

/* @how is XTRACE_LEAVE_UNWATCHED unless the task has changed. */
static void judge_task(struct writer *writer, unsigned int how)
{
	struct cpu_state *state = writer->state;
	unsigned int lane, eligible = 0, wanted = 0;

	for_each_lane(lane, lanes_here(writer)) {
		struct recording *recording = recordings[lane];

		if (recording->info.max_overhead)
			count_busy(writer, recording);
		if (!is_eligible(writer, recording))
			continue;
		eligible |= BIT(lane);
		if (!recording->filter.has_under || hook_is_under(state->task, recording))
			wanted |= BIT(lane);
	}
	for_each_lane(lane, how == XTRACE_LEAVE_UNWATCHED ? 0 : wanted)
		wakeup_repeat(recordings[lane], &buffer_of(recordings[lane], writer->cpu)->ring,
			      key_of(state->task));
	for_each_lane(lane, state->watched & ~wanted)
		watch_end(writer, recordings[lane], how);
	for_each_lane(lane, how == XTRACE_LEAVE_UNWATCHED ? 0 : state->watched)
		watch_pass_on(writer, recordings[lane], how);
	for_each_lane(lane, wanted & ~state->watched)
		watch_begin(writer, recordings[lane]);
	WRITE_ONCE(state->eligible, eligible);
	state->census &= lanes_here(writer);
	watch_update_modes(state);
}

void watch_switch(struct writer *writer, struct task_struct *next, unsigned int how)
{
	WRITE_ONCE(writer->state->eligible, 0);
	writer->state->task = next;
	judge_task(writer, how);
}

/* Not from within a context switch. */
void watch_refresh(struct writer *writer)
{
	writer->state->task = current;
	judge_task(writer, XTRACE_LEAVE_UNWATCHED);
}

void watch_rename(struct writer *writer, const char *name)
{
	unsigned int lane;

	for_each_lane(lane, writer->state->watched) {
		struct recording *recording = recordings[lane];
		struct ring *ring = &buffer_of(recording, writer->cpu)->ring;

		describe(recording, current, name, &ring->task);
		log_sized(ring,
			  sized_tag(XTRACE_KIND_TASK, XTRACE_TASK_RENAMED, sizeof(ring->task)), 0,
			  recording_now(recording), &ring->task);
	}
}

void watch_wake(struct writer *writer, struct task_struct *task, unsigned int by)
{
	unsigned int lane;

	for_each_lane(lane, lanes_here(writer)) {
		struct recording *recording = recordings[lane];
		struct buffer *buffer = buffer_of(recording, writer->cpu);
		struct xtrace_task waker;

		if (!buffer || !filter_passes(&recording->filter, task))
			continue;
		/* A task that is inside a function of --under has a hook. */
		if (recording->filter.has_under && llist_empty(&task->rethooks))
			continue;
		describe(recording, current, current->comm, &waker);
		wakeup_log(recording, &buffer->ring, key_of(task), by, &waker);
	}
}

static void refresh_here(void *unused)
{
	struct writer writer;

	if (writer_begin(&writer)) {
		watch_refresh(&writer);
		writer_end(&writer);
	}
}

void watch_refresh_all(void)
{
	on_each_cpu(refresh_here, NULL, true);
}

void watch_set_live(unsigned int lane, bool live)
{
	assign_bit(lane, &live_lanes, live);
	watch_refresh_all();
}

void watch_set_paused(bool pause)
{
	WRITE_ONCE(paused, pause);
	watch_refresh_all();
}

/* On the CPU in question. */
void watch_set_online(bool online)
{
	this_cpu_write(xtrace_cpu_state.online, online);
	refresh_here(NULL);
}

void __init watch_init(void)
{
	key_factors[0] = get_random_u32() | 1;
	key_factors[1] = get_random_u32() | 1;
}
