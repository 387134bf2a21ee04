// SPDX-License-Identifier: GPL-2.0
/*
 * A running span is cut at each moment that another refers to, and at interrupts, so that it
 * has one path. An absence gets its spans as it ends, when the task's name and calls are known.
 */
#include "view/explain/history.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/parse.h"

#define NR_SOFTIRQS 16
#define MOST_QUEUES 4
#define NO_CPU UINT32_MAX
#define LEAST_SAMPLE_NS NSEC_PER_MSEC

/* Until @end, a task waited for the CPU that last ran @behind. */
struct queueing {
	uint64_t end;
	span_number behind;
};

struct history_task {
	uint32_t key;
	struct actor actor;
	enum state state; /* once it has been woken, it still counts as sleeping */
	uint64_t since;
	span_number last;
	uint32_t cpu; /* where it runs or queues, or NO_CPU */
	uint32_t run; /* as it last entered; only if @counted */
	bool counted;

	bool woken;
	uint64_t woken_at;
	span_number waker;
	struct queueing queues[MOST_QUEUES]; /* those that it has been moved from */
	unsigned int nr_queues;
	UT_hash_handle hh;
};

struct history_cpu {
	struct history_task *running; /* NULL if that is not known */
	bool logged;		      /* its switches are */
	uint64_t left_at;
	span_number last;
	span_number raisers[NR_SOFTIRQS];
};

static struct history_task *find_task(const struct history *history, uint32_t key)
{
	struct history_task *task;

	HASH_FIND(hh, history->tasks, &key, sizeof(key), task);
	return task;
}

static struct history_task *task_of(struct history *history, uint32_t key)
{
	struct history_task *task = find_task(history, key);

	if (!task) {
		task = xmalloc(sizeof(*task));
		*task = (struct history_task){ .key = key, .state = STATE_UNKNOWN, .cpu = NO_CPU };
		HASH_ADD(hh, history->tasks, key, sizeof(key), task);
	}
	return task;
}

static void lose(struct history *history, struct history_task *task, uint64_t now)
{
	if (task->state == STATE_RUNNING)
		history->cpus[task->cpu].running = NULL;
	task->state = STATE_UNKNOWN;
	task->since = now;
	task->counted = false;
}

static void forget(struct history *history, uint32_t key)
{
	struct history_task *task = find_task(history, key);

	if (!task)
		return;
	lose(history, task, 0);
	HASH_DEL(history->tasks, task);
	free(task);
}

static struct span span_of(const struct history_task *task, enum state state, uint64_t end,
			   span_number because)
{
	struct span span = { task->actor, task->since, MAX(end, task->since), task->last, because };

	span.actor.state = state;
	return span;
}

static void end_span(struct history *history, struct history_task *task, struct span span,
		     const struct path *path)
{
	span.actor.path = path;
	task->last = spans_add(&history->spans, &span);
	task->since = span.end;
}

/* Its path is the calls that have been open for at least half of it. */
static span_number cut_run(struct history *history, const struct turn *turn)
{
	struct history_cpu *cpu = &history->cpus[turn->cpu];
	struct history_task *task = cpu->running;

	if (!task)
		return 0;
	end_span(history, task, span_of(task, STATE_RUNNING, turn->time, cpu->last),
		 spans_path(&history->spans, turn, false, task->since / 2 + turn->time / 2));
	return cpu->last = task->last;
}

/* An idle task does nothing that another could be waiting for. */
static span_number cut_work(struct history *history, const struct turn *turn)
{
	const struct history_task *task = history->cpus[turn->cpu].running;

	return task && !actor_is_idle(&task->actor) ? cut_run(history, turn) : 0;
}

static bool is_running(const struct history_cpu *cpu, const struct xtrace_task *named)
{
	return cpu->running && cpu->running->key == named->key && cpu->running->run == named->run;
}

static void begin_run(struct history *history, struct history_task *task, const struct turn *turn,
		      uint64_t since)
{
	struct history_cpu *cpu = &history->cpus[turn->cpu];

	if (cpu->running)
		lose(history, cpu->running, turn->time);
	lose(history, task, since);
	task->state = STATE_RUNNING;
	task->cpu = turn->cpu;
	task->run = turn->task->run;
	task->counted = true;
	task->woken = false;
	cpu->running = task;
}

static void end_absence(struct history *history, struct history_task *task, const struct turn *turn)
{
	const struct path *path = spans_path(&history->spans, turn, false, turn->time);
	bool queued_here = task->cpu == turn->cpu || task->cpu == NO_CPU || task->woken;

	if (task->state == STATE_SLEEPING && !task->woken)
		return;
	if (task->state == STATE_SLEEPING)
		end_span(history, task, span_of(task, STATE_SLEEPING, task->woken_at, task->waker),
			 path);
	for (unsigned int i = 0; i < task->nr_queues; i++)
		end_span(history, task,
			 span_of(task, STATE_RUNNABLE, task->queues[i].end, task->queues[i].behind),
			 path);
	end_span(history, task,
		 span_of(task, STATE_RUNNABLE, turn->time,
			 queued_here ? history->cpus[turn->cpu].last : 0),
		 path);
}

static bool was_absent(const struct history_task *task, const struct turn *turn)
{
	if (task->state != STATE_SLEEPING && task->state != STATE_RUNNABLE)
		return false;
	return task->counted ? task->run + 1 == turn->task->run :
			       turn_told_since(turn) <= task->since;
}

static void enter(struct history *history, const struct turn *turn)
{
	struct history_cpu *cpu = &history->cpus[turn->cpu];
	struct history_task *task = task_of(history, turn->key);

	task->actor = actor_of_task(turn->task->name, turn->task->tid);
	cpu->logged = true;
	if (is_running(cpu, turn->task))
		return;
	if (was_absent(task, turn))
		end_absence(history, task, turn);
	begin_run(history, task, turn, turn->time);
}

static void leave(struct history *history, const struct turn *turn)
{
	struct history_cpu *cpu = &history->cpus[turn->cpu];
	struct history_task *task = task_of(history, turn->key);
	bool was_seen = cpu->running == task;

	if (was_seen)
		cut_run(history, turn);
	if (cpu->running)
		lose(history, cpu->running, turn->time);
	lose(history, task, turn->time);
	cpu->left_at = turn->time;
	task->counted = was_seen;
	task->state = turn->detail == XTRACE_LEAVE_RUNNABLE ? STATE_RUNNABLE : STATE_SLEEPING;
	task->woken &= task->state == STATE_SLEEPING &&
		       task->woken_at + EARLY_WAKE_NS >= turn->time;
	task->cpu = turn->cpu;
	task->nr_queues = 0;
	if (turn->detail == XTRACE_LEAVE_DEAD)
		forget(history, turn->key);
}

/* A wake-up names the task that runs. If no switch has, it has run since switches are known. */
static void meet_waker(struct history *history, const struct turn *turn)
{
	struct history_cpu *cpu = &history->cpus[turn->cpu];
	struct history_task *task = task_of(history, turn->task->key);
	uint64_t since = turn->time;

	task->actor = actor_of_task(turn->task->name, turn->task->tid);
	if (is_running(cpu, turn->task))
		return;
	if (!cpu->running)
		since = MIN(since, MAX(MAX(turn_told_since(turn), cpu->left_at), task->since));
	begin_run(history, task, turn, since);
}

static span_number add_interrupt(struct history *history, const struct turn *turn, unsigned int by)
{
	struct span span = { actor_of_interrupt(turn->interrupt, by), turn->time, turn->time };
	uint32_t number = XTRACE_INTERRUPT_NUMBER(turn->interrupt);

	span.actor.path = spans_path(&history->spans, turn, true, turn->time);
	if (turn->kind != TURN_WOKEN && XTRACE_INTERRUPT_KIND(turn->interrupt) == XTRACE_IRQ_SOFT &&
	    number < NR_SOFTIRQS)
		span.because = history->cpus[turn->cpu].raisers[number];
	return spans_add(&history->spans, &span);
}

static void wake(struct history *history, const struct turn *turn)
{
	struct history_task *task = task_of(history, turn->key);

	if (turn->kind == TURN_WAKE)
		meet_waker(history, turn);
	if (task->state == STATE_UNKNOWN) {
		task->state = STATE_SLEEPING;
		task->since = MIN(MAX(turn_told_since(turn), task->since), turn->time);
		task->nr_queues = 0;
	}
	if (turn->kind == TURN_WOKEN && task->woken && task->woken_at >= turn->time)
		return;
	task->woken = true;
	task->woken_at = turn->time;
	if (turn->detail != XTRACE_WAKE_BY_TASK)
		task->waker = add_interrupt(history, turn, turn->detail);
	else
		task->waker = turn->kind == TURN_WAKE ? cut_work(history, turn) : 0;
}

static void fork_task(struct history *history, const struct turn *turn)
{
	struct history_task *child;

	forget(history, turn->key);
	child = task_of(history, turn->key);
	child->last = cut_work(history, turn);
	child->state = STATE_RUNNABLE;
	child->since = turn->time;
	child->run = UINT32_MAX;
	child->counted = true;
}

/* That CPU's run goes on, and its calls are not at hand, so this span is in no task's list. */
static span_number run_so_far(struct history *history, uint32_t number, const struct turn *turn)
{
	const struct history_cpu *cpu = number < history->nr_cpus ? &history->cpus[number] : NULL;
	struct span span;

	if (!cpu || !cpu->running || !cpu->logged || turn_is_in_gap(turn))
		return cpu ? cpu->last : 0;
	span = span_of(cpu->running, STATE_RUNNING, turn->time, cpu->last);
	return spans_add(&history->spans, &span);
}

static void migrate(struct history *history, const struct turn *turn)
{
	struct history_task *task = find_task(history, turn->key);

	if (!task || task->state == STATE_RUNNING)
		return;
	if (task->nr_queues == MOST_QUEUES)
		task->queues[MOST_QUEUES - 1] = (struct queueing){ turn->time };
	else if (task->state == STATE_RUNNABLE || task->woken)
		task->queues[task->nr_queues++] =
			(struct queueing){ turn->time, run_so_far(history, task->cpu, turn) };
	task->cpu = turn->detail;
}

static void raise_softirq(struct history *history, const struct turn *turn)
{
	span_number raiser = 0;

	/* One that raises itself again goes on with the same work. */
	if (turn->detail >= NR_SOFTIRQS ||
	    turn->interrupt == XTRACE_INTERRUPT(XTRACE_IRQ_SOFT, turn->detail))
		return;
	if (!turn->interrupt)
		raiser = cut_work(history, turn);
	else if (turn->interrupt != XTRACE_RAISER_UNKNOWN)
		raiser = add_interrupt(history, turn, XTRACE_WAKE_BY_IRQ);
	history->cpus[turn->cpu].raisers[turn->detail] = raiser;
}

void history_take(struct history *history, const struct turn *turn)
{
	struct history_cpu *cpu;

	history->cpus = id_table_reach(history->cpus, &history->nr_cpus, turn->cpu, sizeof(*cpu));
	cpu = &history->cpus[turn->cpu];
	switch (turn->kind) {
	case TURN_ENTER:
		enter(history, turn);
		break;
	case TURN_LEAVE:
		leave(history, turn);
		break;
	case TURN_WAKE:
	case TURN_WOKEN:
		wake(history, turn);
		break;
	case TURN_FORK:
		fork_task(history, turn);
		break;
	case TURN_MIGRATE:
		migrate(history, turn);
		break;
	case TURN_RAISE:
		raise_softirq(history, turn);
		break;
	case TURN_TICK:
		if (cpu->running && turn->time - cpu->running->since >= LEAST_SAMPLE_NS)
			cut_work(history, turn);
		break;
	case TURN_GAP:
		if (cpu->running)
			lose(history, cpu->running, turn->time);
		*cpu = (struct history_cpu){ .left_at = turn->time, .last = cpu->last };
		break;
	}
}

span_number history_lead(const struct history *history, uint32_t key, enum state state)
{
	const struct history_task *task = find_task(history, key);

	if (!task)
		return 0;
	return state == STATE_SLEEPING ? task->waker : task->last;
}

void history_free(struct history *history)
{
	HASH_FREE_ALL(history->tasks);
	spans_free(&history->spans);
	free(history->cpus);
}
