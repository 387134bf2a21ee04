// SPDX-License-Identifier: GPL-2.0
/*
 * A switch says in which state its task will be until it is woken. Whether that is true, or
 * the task ran unseen meanwhile, shows only when it comes back. So it keeps its last switch
 * and its wake-up until then.
 */
#include "export/perfetto/switches.h"

#include <string.h>
#include <xtrace/device.h>

#include "base/memory.h"
#include "export/perfetto/ftrace.h"

/* Any task but an idle one. It is freed soon after its death. */
struct runner {
	uint32_t key;
	struct track *track; /* NULL until it has run */
	uint32_t run;
	struct cpu *cpu; /* NULL unless it runs */

	struct ftrace_switch left; /* valid if @track is set, and @cpu is not */
	bool held;		   /* @left is yet to be written */
	bool woken;
	struct ftrace_waking waking;
	UT_hash_handle hh;
};

struct cpu {
	struct runner *current; /* NULL if it is idle, or if that is not known */
	bool idle;		/* it has gone idle since its last task left */
	uint64_t seen;		/* its last turn */
	uint64_t switched;	/* when @current last changed */
	struct runner *leaver;	/* holds its last switch; or NULL */
};

struct switches {
	const struct recording *recording;
	struct ftrace *ftrace;
	struct tracks *tracks;
	struct runner *runners;
	uint64_t last_gap;
	bool has_more_cpus; /* than Perfetto takes */
	struct cpu cpus[FTRACE_MAX_CPUS];
};

static struct thread thread_of(const struct xtrace_task *task)
{
	struct thread thread = {
		.key = task->key, .tid = task->tid, .pid = task->pid, .run = task->run
	};

	memcpy(thread.name, task->name, sizeof(task->name));
	return thread;
}

static struct runner *find_runner(const struct switches *switches, uint32_t key)
{
	struct runner *runner;

	HASH_FIND(hh, switches->runners, &key, sizeof(key), runner);
	return runner;
}

static void write_held(struct switches *switches, struct runner *runner)
{
	struct cpu *cpu = &switches->cpus[runner->left.cpu];

	if (runner->held)
		ftrace_add_switch(switches->ftrace, &runner->left);
	runner->held = false;
	if (cpu->leaver == runner)
		cpu->leaver = NULL;
}

static void forget(struct switches *switches, struct runner *runner)
{
	write_held(switches, runner);
	HASH_DEL(switches->runners, runner);
	free(runner);
}

static bool is_dead(const struct runner *runner)
{
	return runner->left.prev_state == FTRACE_DEAD;
}

static struct runner *runner_of(struct switches *switches, uint32_t key)
{
	struct runner *runner = find_runner(switches, key);

	if (runner && !is_dead(runner))
		return runner;
	if (runner)
		forget(switches, runner);
	runner = xcalloc(1, sizeof(*runner));
	runner->key = key;
	HASH_ADD(hh, switches->runners, key, sizeof(key), runner);
	return runner;
}

/* Before a CPU's next switch. Those of one moment must be written in their order. */
static void dismiss_leaver(struct switches *switches, struct cpu *cpu, uint64_t time)
{
	if (cpu->leaver && is_dead(cpu->leaver))
		forget(switches, cpu->leaver);
	else if (cpu->leaver && cpu->leaver->left.time == time)
		write_held(switches, cpu->leaver);
	cpu->leaver = NULL;
}

static void stop(struct switches *switches, struct cpu *cpu, uint64_t time, enum ftrace_state state)
{
	struct runner *runner = cpu->current;

	dismiss_leaver(switches, cpu, time);
	runner->left = (struct ftrace_switch){ time, cpu - switches->cpus, state };
	runner->held = true;
	runner->cpu = NULL;
	runner->track->thread.exited |= state == FTRACE_DEAD;
	cpu->current = NULL;
	cpu->leaver = runner;
	cpu->switched = time;
}

/* Whether the task that enters at @time is the one to which the last leaver has switched. */
static bool follows_leaver(const struct switches *switches, const struct cpu *cpu, uint64_t time)
{
	const struct ftrace_switch *left = cpu->leaver ? &cpu->leaver->left : NULL;

	if (!left || left->next)
		return false;
	/* The BPF engine reads the clock for each half of a switch. */
	return left->time == time ||
	       (switches->recording->info.flags & XTRACE_RECORD_SCHEDULER && !cpu->idle &&
		left->time == cpu->seen && left->prev_state != FTRACE_UNKNOWN);
}

static void start(struct switches *switches, struct cpu *cpu, uint64_t time, struct runner *runner)
{
	struct ftrace_switch event = { time, cpu - switches->cpus, .next = runner->track };

	if (follows_leaver(switches, cpu, time)) {
		cpu->leaver->left.next = runner->track;
	} else {
		dismiss_leaver(switches, cpu, time);
		ftrace_add_switch(switches->ftrace, &event);
	}
	runner->cpu = cpu;
	cpu->current = runner;
	cpu->idle = false;
	cpu->switched = time;
}

static void lose_track(struct switches *switches, struct cpu *cpu)
{
	struct runner *leaver = cpu->leaver;
	uint64_t time;

	if (!cpu->current)
		return;
	time = MAX(cpu->seen, cpu->current->track->seen);
	/* Its switch cannot be held any longer, and it may run in this very gap. */
	if (leaver && leaver->left.time == time && !is_dead(leaver))
		leaver->left.prev_state = FTRACE_UNKNOWN;
	stop(switches, cpu, time, FTRACE_UNKNOWN);
}

static bool is_woken_since_it_left(const struct runner *runner)
{
	return runner->woken && (!runner->track || runner->waking.time > runner->left.time);
}

/* What a task that has not run unseen did first. @complete: no wake-up can have been missed. */
static enum ftrace_state state_after_leaving(const struct runner *runner, bool complete)
{
	enum ftrace_state state = runner->left.prev_state;

	if ((state != FTRACE_SLEEPING && state != FTRACE_BLOCKED) || is_woken_since_it_left(runner))
		return state;
	if (runner->woken && runner->waking.time + EARLY_WAKE_NS >= runner->left.time)
		return FTRACE_RUNNABLE;
	return complete ? state : FTRACE_UNKNOWN;
}

/* @runner is about to run on @cpu, as @track. */
static void end_absence(struct switches *switches, struct runner *runner, const struct track *track,
			uint32_t cpu)
{
	const struct recording *recording = switches->recording;
	bool complete = !recording->lost &&
			!(recording->info.flags & (XTRACE_RECORD_FLIGHT | XTRACE_RECORD_SOME_CPUS));
	bool ran_unseen = runner->waking.time < switches->last_gap;

	if (runner->track)
		ran_unseen = track != runner->track || track->thread.run != runner->run + 1;
	runner->left.prev_state = ran_unseen ? FTRACE_UNKNOWN :
					       state_after_leaving(runner, complete);
	write_held(switches, runner);
	if (!ran_unseen && is_woken_since_it_left(runner))
		ftrace_add_waking(switches->ftrace, &runner->waking, track, cpu);
	runner->woken = false;
}

static void enter(struct switches *switches, struct cpu *cpu, const struct turn *turn)
{
	struct thread thread = thread_of(turn->task);
	struct track *track = tracks_meet(switches->tracks, &thread);
	struct runner *runner;

	if (cpu->current && cpu->current->track == track)
		return;
	lose_track(switches, cpu);
	if (!thread.tid) {
		cpu->idle = true;
		return;
	}
	runner = runner_of(switches, thread.key);
	if (runner->cpu)
		lose_track(switches, runner->cpu);
	end_absence(switches, runner, track, turn->cpu);
	runner->track = track;
	runner->run = thread.run;
	track->seen = turn->time;
	start(switches, cpu, turn->time, runner);
}

static void leave(struct switches *switches, struct cpu *cpu, const struct turn *turn)
{
	static const enum ftrace_state states[] = {
		[XTRACE_LEAVE_RUNNABLE] = FTRACE_RUNNABLE,
		[XTRACE_LEAVE_SLEEPING] = FTRACE_SLEEPING,
		[XTRACE_LEAVE_BLOCKED] = FTRACE_BLOCKED,
		[XTRACE_LEAVE_DEAD] = FTRACE_DEAD,
	};
	struct runner *runner = find_runner(switches, turn->key);

	if (runner && runner->cpu == cpu) {
		stop(switches, cpu, turn->time, states[turn->detail]);
		return;
	}
	lose_track(switches, cpu);
	/* It was not seen to enter, so the wake-up that it may have had is over. */
	if (runner && !runner->track)
		forget(switches, runner);
}

/* Only the first wake-up since it left ends a task's sleep. */
static void wake(struct switches *switches, const struct turn *turn, const struct track *waker,
		 unsigned int by)
{
	struct runner *runner = runner_of(switches, turn->key);
	const struct cpu *cpu = &switches->cpus[turn->cpu];
	bool is_current = cpu->current ? cpu->current->track == waker : !waker->thread.tid;

	if (runner->track && !runner->cpu && is_woken_since_it_left(runner))
		return;
	runner->woken = true;
	runner->waking = (struct ftrace_waking){ turn->time, turn->cpu, by, waker,
						 is_current && cpu->switched < turn->time };
}

void switches_take(struct switches *switches, const struct turn *turn)
{
	struct thread waker;
	struct cpu *cpu;

	if (turn->cpu >= FTRACE_MAX_CPUS) {
		switches->has_more_cpus = true;
		return;
	}
	cpu = &switches->cpus[turn->cpu];
	switch (turn->kind) {
	case TURN_ENTER:
		enter(switches, cpu, turn);
		break;
	case TURN_LEAVE:
		leave(switches, cpu, turn);
		break;
	case TURN_WAKE:
	case TURN_WOKEN:
		waker = thread_of(turn->task);
		wake(switches, turn, tracks_recall(switches->tracks, &waker), turn->detail);
		break;
	case TURN_FORK:
		if (cpu->current)
			wake(switches, turn, cpu->current->track, XTRACE_WAKE_BY_TASK);
		break;
	case TURN_GAP:
		lose_track(switches, cpu);
		switches->last_gap = turn->time;
		break;
	default:
		break;
	}
	if (turn->kind != TURN_WOKEN)
		cpu->seen = turn->time;
}

struct switches *switches_open(const struct recording *recording, struct packets *packets,
			       struct tracks *tracks)
{
	struct switches *switches = xcalloc(1, sizeof(*switches));

	switches->recording = recording;
	switches->ftrace = ftrace_open(packets);
	switches->tracks = tracks;
	return switches;
}

/* Of a task that does not come back. */
static void end_last_absence(struct switches *switches, struct runner *runner)
{
	bool may_have_run = runner->left.time < switches->last_gap || switches->has_more_cpus ||
			    switches->recording->info.flags & XTRACE_RECORD_SOME_CPUS;

	if (!runner->track || is_dead(runner))
		return;
	runner->left.prev_state = may_have_run ? FTRACE_UNKNOWN : state_after_leaving(runner, true);
	if (!may_have_run && is_woken_since_it_left(runner))
		ftrace_add_waking(switches->ftrace, &runner->waking, runner->track,
				  runner->left.cpu);
}

void switches_close(struct switches *switches, uint64_t end)
{
	for (struct cpu *cpu = switches->cpus; cpu < switches->cpus + FTRACE_MAX_CPUS; cpu++)
		if (cpu->current)
			stop(switches, cpu, MAX(end, cpu->seen), FTRACE_UNKNOWN);
	while (switches->runners) {
		end_last_absence(switches, switches->runners);
		forget(switches, switches->runners);
	}
	if (switches->has_more_cpus)
		warning("Perfetto takes no more than %u CPUs, so the export does not show what the others ran",
			FTRACE_MAX_CPUS);
	ftrace_close(switches->ftrace);
	free(switches);
}
