// SPDX-License-Identifier: GPL-2.0
/*
 * Keeps a recording within its max_overhead, both for the tasks that it watches and for the
 * others. For the first, the rings say how many events there were, and a sample of them says
 * whose. For the others, a census does.
 */
#include <linux/math64.h>
#include <linux/sched/task.h>

#include "base/locks.h"
#include "compat/workqueue.h"
#include "recording/budget.h"
#include "recording/census.h"
#include "select/probe.h"
#include "select/selection.h"
#include "select/settle.h"

#define PERIOD		(HZ / 20)
#define MILLION		1000000

/* Percentages of the budget: what to aim for, and what is not worth dropping. */
#define AIM		60
#define NEGLIGIBLE	10

/* The reader's CPU time counts, up to this many times the tracing: the rest is fixed cost. */
#define MAX_READER_RATIO 4

/* Tasks count as busy for 1/20 of the time at least, so that an idle machine drops nothing. */
#define MIN_BUSY_SHARE	20

struct period {
	u64 length;		/* all times are in nanoseconds */
	u64 watched, others;	/* for which such tasks ran, on all CPUs together */
	u64 filtered;		/* events of the others */
};

static u64 to_ns(const struct lane *lane, u64 ticks)
{
	return mul_u64_u64_div_u64(ticks, NSEC_PER_SEC, lane->info.clock_hz);
}

static u64 at_least_a_share(u64 busy, u64 whole)
{
	return max(busy, div_u64(whole, MIN_BUSY_SHARE));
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
	struct lane *lane = &recording->lane;
	u64 now = lane_now(lane), watched = 0, busy = 0, others;
	u64 length = max_t(s64, now - recording->budget.since, 0);
	struct buffer *buffer;

	for_each_buffer(buffer, lane) {
		watched += stopwatch_lap(&buffer->watched, now, length);
		busy += stopwatch_lap(&buffer->busy, now, length);
		xtrace_sample_ring(sample, &buffer->ring, &buffer->sampled);
	}
	recording->budget.since = now;
	others = busy - min(busy, watched);
	return (struct period){
		.length = to_ns(lane, length),
		.watched = to_ns(lane, at_least_a_share(watched, length)),
		.others = to_ns(lane, at_least_a_share(others, length * num_online_cpus())),
		.filtered = xtrace_census_end_period(lane),
	};
}

static bool can_drop(const struct probe *probe)
{
	return probe_logs(probe) && !probe_tests_return(probe);
}

static u64 at_stake(const struct probe *probe)
{
	return probe->tally.cost + probe->tally.exposure;
}

/*
 * Unpatching is expensive, so this aims well below @allowed, and counts the return hooks that
 * the drops will cause. It clears @sample. Returns whether it has dropped any probe.
 */
static bool drop_probes(struct recording *recording, struct sample *sample, u64 allowed)
{
	u64 percent = div_u64(allowed, 100), could_go = 0, must_stay = 0;
	bool dropped = false;
	struct probe *probe;

	xtrace_sample_rank(sample);
	for_each_sampled(probe, sample) {
		if (can_drop(probe))
			could_go += at_stake(probe);
		else
			must_stay += at_stake(probe);
	}
	for_each_sampled(probe, sample) {
		if (must_stay + could_go <= percent * AIM || could_go <= percent * NEGLIGIBLE)
			break;
		if (!can_drop(probe))
			continue;
		probe->dropped_at = lane_now(&recording->lane);
		probe->dropped = true;
		could_go -= at_stake(probe);
		dropped = true;
	}
	xtrace_sample_clear(sample);
	if (dropped)
		recording->budget.ticket = xtrace_selections_shrink();
	return dropped;
}

/* The nanoseconds that tracing may take, of tasks that were @busy, and @tracing of that. */
static u64 allowance(const struct lane *lane, u64 busy, u64 tracing)
{
	u64 work = at_least_a_share(busy - min(busy, tracing), busy);

	return mul_u64_u32_div(work, lane->info.max_overhead, MILLION);
}

/* This and the next return whether they have dropped any probe. */
static bool limit_watched(struct recording *recording, struct sample *sample, u64 busy)
{
	u64 reader = reader_time(recording), tracing = div_u64(sample->cost, PSEC_PER_NSEC);
	u64 cost = tracing + min(reader - recording->budget.reader_ns, MAX_READER_RATIO * tracing);
	u64 allowed = allowance(&recording->lane, busy, tracing);

	recording->budget.reader_ns = reader;
	return cost > allowed &&
	       drop_probes(recording, sample, mul_u64_u64_div_u64(sample->cost, allowed, cost));
}

/* The first period that costs too much only begins a census. */
static bool limit_others(struct recording *recording, struct sample *sample,
			 const struct period *period)
{
	struct lane *lane = &recording->lane;
	u64 cost = div_u64(period->filtered * lane->costs.filtered_ps, 2 * PSEC_PER_NSEC);
	u64 allowed = allowance(lane, period->others, cost);

	if (cost <= allowed) {
		xtrace_census_forget(lane);
		return false;
	}
	xtrace_census_sample(lane, sample);
	if (drop_probes(recording, sample, allowed * PSEC_PER_NSEC))
		return true;
	xtrace_census_begin(recording);
	return false;
}

static bool enforce(struct recording *recording)
{
	struct sample sample;
	struct period period;
	bool dropped;

	xtrace_sample_init(&sample, &recording->lane);
	period = end_period(recording, &sample);
	dropped = period.length && limit_watched(recording, &sample, period.watched);
	xtrace_sample_clear(&sample);
	return dropped || (period.length && limit_others(recording, &sample, &period));
}

static void begin_period(struct recording *recording)
{
	end_period(recording, NULL);
	xtrace_census_forget(&recording->lane);
	recording->budget.reader_ns = reader_time(recording);
}

static void check_budget(struct work_struct *work)
{
	struct recording *recording = container_of(work, struct recording, budget.work.work);
	struct budget *budget = &recording->budget;

	mutex_lock(&xtrace_mutex);
	if (lane_state(&recording->lane) == XTRACE_STATE_RUNNING) {
		/* Dropped probes log until their grace period ends, so such periods are ignored. */
		if (budget->ticket || recording->clock.paused || lane_is_paused(&recording->lane)) {
			if (xtrace_settle_is_done(budget->ticket))
				budget->ticket = 0;
			begin_period(recording);
		} else if (enforce(recording)) {
			begin_period(recording);
		}
		queue_delayed_work(system_dfl_wq, &budget->work, PERIOD);
	}
	mutex_unlock(&xtrace_mutex);
}

void xtrace_budget_start(struct recording *recording)
{
	if (!recording->lane.info.max_overhead)
		return;
	begin_period(recording);
	queue_delayed_work(system_dfl_wq, &recording->budget.work, PERIOD);
}

void xtrace_budget_init(struct recording *recording)
{
	INIT_DELAYED_WORK(&recording->budget.work, check_budget);
}

void xtrace_budget_exit(struct recording *recording)
{
	lockdep_assert_not_held(&xtrace_mutex);
	cancel_delayed_work_sync(&recording->budget.work);
}
