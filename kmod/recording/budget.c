// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps a recording within its max_overhead. The trampolines count nothing for this:
 * the rings already say how many events there were, and a sample of them says whose.
 */
#include <linux/math64.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "compat/kernel.h"
#include "recording/sample.h"
#include "recording/selection.h"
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

/* Returns how long watched tasks ran in the period that ends, and gives its events to @sample. */
static u64 end_period(struct recording *recording, struct sample *sample)
{
	u64 now = recording_now(recording), busy = 0, length = now - recording->budget.since;
	struct buffer *buffer;

	for_each_buffer(buffer, recording) {
		u64 watched = watch_time(buffer, now);

		/* Another CPU's reading of the clock can be later than ours. */
		busy += clamp_t(s64, (s64)(2 * (watched - buffer->sampled_time)) / 2, 0, length);
		buffer->sampled_time = watched;
		sample_ring(sample, &buffer->ring, &buffer->sampled);
	}
	recording->budget.since = now;
	return to_ns(recording, max(busy, length / MIN_BUSY_SHARE));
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

	selections_shrink();
	note_drops(recording, sample->functions, sampled);
	return true;
}

/* Returns whether it has dropped functions. */
static bool enforce(struct recording *recording, struct sample *sample)
{
	u64 busy, reader = reader_time(recording), tracing, cost, work, allowed;

	sample->fast_price = recording->info.call_cost_ps / 2;
	sample->slow_price = recording->slow_call_cost_ps / 2;
	busy = end_period(recording, sample);
	tracing = sample->cost / PSEC_PER_NSEC;
	cost = tracing + min(reader - recording->budget.reader_ns, MAX_READER_RATIO * tracing);
	recording->budget.reader_ns = reader;

	work = max(busy - min(busy, tracing), busy / MIN_BUSY_SHARE);
	allowed = mul_u64_u32_div(work, recording->info.max_overhead, MILLION);
	return cost > allowed &&
	       drop_functions(recording, sample, mul_u64_u64_div_u64(sample->cost, allowed, cost));
}

static void begin_period(struct recording *recording)
{
	end_period(recording, NULL);
	recording->budget.reader_ns = reader_time(recording);
}

static void check_budget(struct work_struct *work)
{
	struct recording *recording = container_of(work, struct recording, budget.work.work);
	struct sample *sample = kvzalloc(sizeof(*sample), GFP_KERNEL);

	mutex_lock(&xtrace_mutex);
	if (recording_state(recording) == XTRACE_STATE_RUNNING) {
		/* What was logged while functions were being dropped says nothing of the rest. */
		if (sample && enforce(recording, sample))
			begin_period(recording);
		queue_delayed_work(system_dfl_wq, &recording->budget.work, PERIOD);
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
