// SPDX-License-Identifier: GPL-2.0
/*
 * A record is placed only between two of the kernel's that show its thread running, with none
 * missing between them. Wherever others are left out, pairing gives up the thread's open calls
 * too, because it cannot have followed the thread either. So no exit meets a wrong entry.
 */
#include "decode/program/place.h"

#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "base/memory.h"
#include "decode/program/records.h"
#include "decode/program/thread.h"
#include "decode/stream.h"

/* The innermost calls that are repeated where a thread is seen again. */
#define MOST_INSIDE 256
/* Both of XRay's modes log only this much of a CPU's number. */
#define LOGGED_CPU_MASK 0xff

/* A log's thread, and what the recording has said of it. */
struct runner {
	uint64_t ids;
	struct program_thread thread;
	struct cpu *cpu; /* NULL unless it is running */
	uint32_t key, run;
	bool left, dead; /* how its last run ended */
	bool was_unseen; /* pairing may have none of its calls open */
	uint64_t last_seen;
	UT_hash_handle hh;
};

struct cpu {
	struct runner *runner;	   /* or NULL */
	uint64_t since;		   /* when that came */
	struct xtrace_record last; /* the kernel's, but for values and costs */
	struct placed_strand *strand;
};

struct placer {
	struct placed *placed;
	struct runner *runners;
	struct cpu *cpus;
	uint64_t origin;
	bool may_lack_wakeups; /* as absence_is_known() in calls/tasks.c has it */
};

static uint64_t ids_of(uint32_t pid, uint32_t tid)
{
	return (uint64_t)pid << 32 | tid;
}

static struct runner *find_runner(const struct placer *placer, uint64_t ids)
{
	struct runner *runner;

	HASH_FIND(hh, placer->runners, &ids, sizeof(ids), runner);
	return runner;
}

/* A log of before version 3 has no pids, and gives the tid for one. */
static struct runner *runner_of(const struct placer *placer, const struct xtrace_task *task)
{
	return find_runner(placer, ids_of(task->pid, task->tid)) ?:
		       find_runner(placer, ids_of(task->tid, task->tid));
}

static bool add_runner(struct placer *placer, struct program_log *log, unsigned int strand)
{
	struct runner *runner = xcalloc(1, sizeof(*runner)), *twin;

	program_thread_open(&runner->thread, log, strand);
	runner->ids = ids_of(runner->thread.pid, runner->thread.tid);
	twin = find_runner(placer, runner->ids);
	HASH_ADD(hh, placer->runners, ids, sizeof(runner->ids), runner);
	if (!twin || twin->thread.log == log)
		return true;
	complain("%s and %s both have thread %u; give one log of each process",
		 twin->thread.log->name, log->name, runner->thread.tid);
	return false;
}

static void place(struct placer *placer, struct cpu *cpu, struct xtrace_record record,
		  const void *more, size_t nr_more)
{
	placed_add(placer->placed, cpu->strand, record, more, nr_more);
	cpu->runner->thread.log->is_placed = true;
}

/* The thread's next record cannot be, since the recording has the thread in this @state. */
static void contradict(const struct program_thread *thread, const char *state)
{
	if (!thread->log->conflict.state)
		thread->log->conflict = (struct conflict){ state, thread->tid, thread->next->time };
}

static void leave_out(struct runner *runner, uint64_t clock)
{
	while (program_thread_logs_before(&runner->thread, clock))
		program_thread_step(&runner->thread, false);
	runner->was_unseen = true;
}

static void place_open_calls(struct placer *placer, struct cpu *cpu)
{
	struct runner *runner = cpu->runner;
	struct program_thread *thread = &runner->thread;
	uint64_t clock = MAX(cpu->since, placer->origin);

	leave_out(runner, clock);
	runner->was_unseen = false;
	for (size_t i = thread->depth - MIN(thread->depth, MOST_INSIDE);
	     thread->next && i < thread->depth; i++) {
		struct program_call *call = &thread->calls[i];
		const struct program_inside inside = { call->is_placed ? runner->last_seen : 0,
						       call->frame };

		place(placer, cpu,
		      (struct xtrace_record){ sized_tag(PROGRAM_KIND_INSIDE, 0, sizeof(inside)),
					      call->number, clock },
		      &inside, sizeof(inside) / XTRACE_SLOT_SIZE);
		thread->log->nr_left_out -= !call->is_placed;
		call->is_placed = true;
	}
}

/* After its last record, nobody knows which of a thread's calls are still open. */
static void abandon_open_calls(struct placer *placer, struct cpu *cpu, uint64_t clock)
{
	struct program_thread *thread = &cpu->runner->thread;

	for (; thread->depth; thread->depth--) {
		const struct program_call *call = &thread->calls[thread->depth - 1];
		uint32_t tag = XTRACE_KIND_ABANDON << XTRACE_KIND_SHIFT | call->number;

		place(placer, cpu, (struct xtrace_record){ tag, call->frame, clock }, NULL, 0);
	}
}

/* Whether the CPU cannot have left the kernel between these two of its records. */
static bool stays_in_kernel(const struct xtrace_record *last, const struct xtrace_record *next)
{
	if (record_kind(last) == XTRACE_KIND_IRQ_ENTER)
		return record_kind(next) == XTRACE_KIND_IRQ_EXIT;
	return record_kind(last) == XTRACE_KIND_ENTRY && record_kind(next) < XTRACE_KIND_ABANDON &&
	       record_kind(next) != XTRACE_KIND_ENTRY &&
	       (next->tag & XTRACE_ID_MASK) == last->tag && next->value == last->value;
}

static void place_records(struct placer *placer, struct cpu *cpu, const struct event *event)
{
	struct program_thread *thread = &cpu->runner->thread;
	uint64_t clock = 0;

	if (stays_in_kernel(&cpu->last, event->record))
		contradict(thread, "inside the kernel");
	while (program_thread_logs_before(thread, event->strand->clock)) {
		/* A log that was not written by compiler-rt may say 0 for want of a number. */
		if (thread->chunk->cpu &&
		    (thread->chunk->cpu ^ event->strand->chunk->cpu) & LOGGED_CPU_MASK)
			contradict(thread, "on another CPU");
		clock = thread->next->time;
		place(placer, cpu, program_thread_record(thread), thread->next + 1,
		      program_thread_slots(thread) - 1);
		program_thread_step(thread, true);
	}
	if (!thread->next)
		abandon_open_calls(placer, cpu, clock);
}

/* Places what the CPU's thread has logged before the kernel's record of @event. */
static void catch_up(struct placer *placer, struct cpu *cpu, const struct event *event)
{
	struct runner *runner = cpu->runner;

	/* Pairing ignores the calls from before the recording's start. */
	if (event->early) {
		leave_out(runner, event->strand->clock);
		return;
	}
	if (runner->was_unseen)
		place_open_calls(placer, cpu);
	if (program_thread_logs_before(&runner->thread, event->strand->clock))
		place_records(placer, cpu, event);
	runner->last_seen = event->strand->clock;
}

static void vacate(struct cpu *cpu)
{
	if (cpu->runner)
		cpu->runner->cpu = NULL;
	cpu->runner = NULL;
}

static void switch_to(struct placer *placer, struct cpu *cpu, const struct xtrace_task *task,
		      uint64_t clock)
{
	struct runner *runner = task->key ? runner_of(placer, task) : NULL;
	bool same_task = runner && runner->key == task->key;

	if (same_task && runner == cpu->runner && runner->run == task->run)
		return;
	vacate(cpu);
	cpu->since = clock;
	if (!runner)
		return;
	if (runner->cpu)
		vacate(runner->cpu);

	if (!same_task || !runner->left || runner->run + 1 != task->run)
		leave_out(runner, clock);
	else if (program_thread_logs_before(&runner->thread, clock))
		contradict(&runner->thread, "off its CPU");
	/* Pairing gives up a task's calls if it does not know how long that has slept. */
	runner->was_unseen |= placer->may_lack_wakeups;
	runner->key = task->key;
	runner->run = task->run;
	runner->left = runner->dead = false;
	runner->cpu = cpu;
	runner->thread.log->is_seen = true;
	cpu->runner = runner;
}

static void take_leave(struct cpu *cpu, unsigned int how)
{
	if (cpu->runner) {
		cpu->runner->left = how <= XTRACE_LEAVE_BLOCKED;
		cpu->runner->dead = how == XTRACE_LEAVE_DEAD;
	}
	vacate(cpu);
}

/* A recording may use an id that it does not name. */
static void reserve_id(struct placed *placed, const struct xtrace_record *record)
{
	unsigned int kind = record_kind(record);
	uint32_t id = kind < XTRACE_KIND_SIZED ? record->tag & XTRACE_ID_MASK : record->value;

	if (id >= placed->first_id && id < XTRACE_MAX_FUNCTIONS &&
	    (kind <= XTRACE_KIND_ABANDON || kind == XTRACE_KIND_OFF ||
	     kind == XTRACE_KIND_TRIGGER || kind == XTRACE_KIND_CAUGHT))
		placed->first_id = id + 1;
}

static void take_event(struct placer *placer, const struct event *event)
{
	const struct stream_strand *strand = event->strand;
	const struct xtrace_record *record = event->record;
	struct cpu *cpu = &placer->cpus[strand->index];

	if (!record) {
		if (strand->continuity == CHUNK_FOLLOWS)
			return;
		vacate(cpu);
		cpu->strand->stretch++;
		cpu->last = (struct xtrace_record){ sized_tag(XTRACE_KIND_TASK, 0, 0) };
		switch_to(placer, cpu, &strand->chunk->task, strand->clock);
		return;
	}
	if (kind_is_value(record_kind(record)) || record_kind(record) == XTRACE_KIND_COST)
		return;

	if (cpu->runner)
		catch_up(placer, cpu, event);
	reserve_id(placer->placed, record);
	cpu->last = *record;
	if (record_kind(record) == XTRACE_KIND_LEAVE) {
		take_leave(cpu, record_detail(record));
	} else if (record_kind(record) == XTRACE_KIND_TASK) {
		cpu->strand->stretch++;
		if (RECORD_HOLDS(record, struct xtrace_task))
			switch_to(placer, cpu, (const struct xtrace_task *)(record + 1),
				  strand->clock);
	}
}

static void take_recording(struct placer *placer, struct source *kernel)
{
	struct stream stream;
	struct event event;

	stream_open(&stream, kernel);
	stream_allow(&stream, UINT64_MAX);
	while (stream_ready(&stream)) {
		stream_take(&stream, &event);
		take_event(placer, &event);
	}
	stream_close(&stream);
}

static void finish(struct placer *placer, uint64_t stop_time)
{
	for (struct runner *runner = placer->runners; runner; runner = runner->hh.next) {
		if (runner->dead && program_thread_logs_before(&runner->thread, stop_time))
			contradict(&runner->thread, "dead");
		leave_out(runner, UINT64_MAX);
		program_thread_close(&runner->thread);
	}
	HASH_FREE_ALL(placer->runners);
	placed_finish(placer->placed);
	free(placer->cpus);
}

bool place_logs(struct placed *placed, struct source *kernel, struct program_log *logs,
		size_t nr_logs)
{
	const struct recording *recording = kernel->recording;
	struct placer placer = {
		.placed = placed,
		.cpus = xcalloc(kernel->nr_strands, sizeof(*placer.cpus)),
		.origin = recording->info.start_time,
		.may_lack_wakeups = recording->lost || recording->info.flags & XTRACE_RECORD_FLIGHT,
	};
	bool distinct = true;

	*placed = placed_new(kernel->nr_strands);
	placed->first_id = 1;
	for (uint32_t id = 0; id < recording->nr_ids; id++)
		if (recording->functions[id])
			placed->first_id = id + 1;
	for (unsigned int i = 0; i < kernel->nr_strands; i++)
		placer.cpus[i].strand = &placed->strands[i];
	for (struct program_log *log = logs; log < logs + nr_logs; log++)
		for (unsigned int i = 0; distinct && i < log->source->nr_strands; i++)
			distinct = add_runner(&placer, log, i);

	if (distinct)
		take_recording(&placer, kernel);
	finish(&placer, recording->stop_time);
	return distinct;
}
