// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps a recording within its max_overhead, both for the tasks that it watches and for the
 * others. For the first, the rings say how many events there were, and a sample of them says
 * whose. For the others, census.c does.
 */
#include <linux/math64.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "compat/kernel.h"
#include "recording/sample.h"
#include "recording/selection.h"
#include "recording/settle.h"
#include "recording/watch.h"
#include "sled/catalog.h"

#define PERIOD		(HZ / 20)
#define MILLION		1000000

/* Percentages of the budget: what to aim for, and what is not worth dropping. */
#define AIM		60
#define NEGLIGIBLE	10

/* The reader's time counts, but it also does things that dropping functions will not lessen. */
#define MAX_READER_RATIO 4

/* On a machine that is nearly idle, a little tracing is not a large share of anything. */
#define MIN_BUSY_SHARE	20

struct period {
	u64 length;		/* all times are in nanoseconds */
	u64 watched, others;	/* for which such tasks ran, on all CPUs together */
	u64 filtered;		/* events of the others */
};

static u64 to_ns(const struct recording *recording, u64 ticks)
{
	return mul_u64_u64_div_u64(ticks, NSEC_PER_SEC, recording->info.clock_hz);
}

static u64 reader_time(const struct recording *recording)
{
	struct task_struct *reader = get_pid_task(recording->owner.pid, PIDTYPE_TGID);
	u64 ns;

	if (!reader)
		return recording->budget.reader_ns;
	ns = READ_ONCE(reader->se.sum_exec_runtime);
	put_task_struct(reader);
	return ns;
}

/* Gives the period's events to @sample. Its length is 0 if the clock has gone back. */
static struct period end_period(struct recording *recording, struct sample *sample)
{
	u64 now = recording_now(recording), watched = 0, busy = 0;
	u64 length = max_t(s64, now - recording->budget.since, 0);
	struct buffer *buffer;

	for_each_buffer(buffer, recording) {
		watched += stopwatch_lap(&buffer->watched, now, length);
		busy += stopwatch_lap(&buffer->busy, now, length);
		sample_ring(sample, &buffer->ring, &buffer->sampled);
	}
	recording->budget.since = now;
	return (struct period){
		.length = to_ns(recording, length),
		.watched = to_ns(recording, max(watched, length / MIN_BUSY_SHARE)),
		.others = to_ns(recording, max(busy - min(busy, watched),
					       length * num_online_cpus() / MIN_BUSY_SHARE)),
		.filtered = census_end_period(recording),
	};
}

static struct function *droppable(const struct recording *recording, u32 id)
{
	struct function *function = catalog_function(id);
	u8 bit = BIT(recording->lane);

	if (!function || !(function->recorded & bit) ||
	    ((function->under | function->triggers) & bit))
		return NULL;
	return function;
}

static u64 at_stake(const struct sampled_function *function)
{
	return function->cost + function->exposure;
}

static void note_drops(struct recording *recording, const struct sampled_function *sampled,
		       const struct sampled_function *end)
{
	void *now = xa_mk_value(recording_now(recording) & LONG_MAX);

	for (; sampled < end; sampled++) {
		const struct function *function = catalog_function(sampled->id);

		if (function && (function->dropped & BIT(recording->lane)))
			xa_store(&recording->budget.dropped_at, sampled->id, now, GFP_KERNEL);
	}
}

/* Returns 0 if it is not known. */
u64 budget_dropped_at(struct budget *budget, u32 id)
{
	return xa_to_value(xa_load(&budget->dropped_at, id));
}

/* To unpatch is dear, so it goes well below @allowed, and allows for the hooks that it causes. */
static bool drop_functions(struct recording *recording, struct sample *sample, u64 allowed)
{
	const struct sampled_function *sampled, *end = sample->functions + sample_rank(sample);
	u64 could_go = 0, must_stay = 0;
	bool dropped = false;

	for (sampled = sample->functions; sampled < end; sampled++)
		*(droppable(recording, sampled->id) ? &could_go : &must_stay) += at_stake(sampled);

	for (sampled = sample->functions; sampled < end; sampled++) {
		struct function *function = droppable(recording, sampled->id);

		if (must_stay + could_go <= allowed / 100 * AIM ||
		    could_go <= allowed / 100 * NEGLIGIBLE)
			break;
		if (!function)
			continue;
		function->dropped |= BIT(recording->lane);
		could_go -= at_stake(sampled);
		dropped = true;
	}
	if (!dropped)
		return false;

	recording->budget.ticket = selections_shrink();
	note_drops(recording, sample->functions, sampled);
	return true;
}

/* The nanoseconds that tracing may take, of tasks that were @busy, and @tracing of that. */
static u64 allowance(const struct recording *recording, u64 busy, u64 tracing)
{
	u64 work = max(busy - min(busy, tracing), busy / MIN_BUSY_SHARE);

	return mul_u64_u32_div(work, recording->info.max_overhead, MILLION);
}

/* This and the next return whether they have dropped functions. */
static bool spare_watched(struct recording *recording, struct sample *sample, u64 busy)
{
	u64 reader = reader_time(recording), tracing = sample->cost / PSEC_PER_NSEC;
	u64 cost = tracing + min(reader - recording->budget.reader_ns, MAX_READER_RATIO * tracing);
	u64 allowed = allowance(recording, busy, tracing);

	recording->budget.reader_ns = reader;
	return cost > allowed &&
	       drop_functions(recording, sample, mul_u64_u64_div_u64(sample->cost, allowed, cost));
}

/* The first period that costs too much only begins a census. */
static bool spare_others(struct recording *recording, struct sample *sample,
			 const struct period *period)
{
	u64 cost = period->filtered * recording->costs.filtered_ps / 2 / PSEC_PER_NSEC;
	u64 allowed = allowance(recording, period->others, cost);

	if (cost <= allowed) {
		census_forget(recording);
		return false;
	}
	memset(sample, 0, sizeof(*sample));
	census_sample(recording, sample);
	if (drop_functions(recording, sample, allowed * PSEC_PER_NSEC))
		return true;
	census_begin(recording);
	return false;
}

static bool enforce(struct recording *recording, struct sample *sample)
{
	const struct costs *costs = &recording->costs;
	struct period period;

	sample->call_price = recording->info.call_cost_ps;
	sample->hook_price = max(cost_sum(costs->hooked), 0) * PSEC_PER_NSEC;
	sample->loss_price = cost_sum(costs->idle) * PSEC_PER_NSEC / 2;
	period = end_period(recording, sample);
	return period.length && (spare_watched(recording, sample, period.watched) ||
				 spare_others(recording, sample, &period));
}

static void begin_period(struct recording *recording)
{
	end_period(recording, NULL);
	census_forget(recording);
	recording->budget.reader_ns = reader_time(recording);
}

static void check_budget(struct work_struct *work)
{
	struct recording *recording = container_of(work, struct recording, budget.work.work);
	struct sample *sample = kvzalloc(sizeof(*sample), GFP_KERNEL);
	struct budget *budget = &recording->budget;

	mutex_lock(&xtrace_mutex);
	if (recording_state(recording) == XTRACE_STATE_RUNNING) {
		/* What is logged while functions are being dropped says nothing of the rest. */
		if (budget->ticket || recording->clock.paused) {
			if (settle_is_done(budget->ticket))
				budget->ticket = 0;
			begin_period(recording);
		} else if (sample && enforce(recording, sample)) {
			begin_period(recording);
		}
		queue_delayed_work(system_dfl_wq, &budget->work, PERIOD);
	}
	mutex_unlock(&xtrace_mutex);
	kvfree(sample);
}

void budget_start(struct recording *recording)
{
	if (!recording->info.max_overhead)
		return;
	begin_period(recording);
	queue_delayed_work(system_dfl_wq, &recording->budget.work, PERIOD);
}

void budget_init(struct budget *budget)
{
	xa_init(&budget->dropped_at);
	INIT_DELAYED_WORK(&budget->work, check_budget);
}

/* Once the recording has been halted, and not under xtrace_mutex. */
void budget_exit(struct budget *budget)
{
	cancel_delayed_work_sync(&budget->work);
	xa_destroy(&budget->dropped_at);
}
