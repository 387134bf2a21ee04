// SPDX-License-Identifier: GPL-2.0
/*
 * Turns probes on and off, by the states in log/probe.h, and routes each function to a lane.
 *
 * A TAIL record tells the reader that its callee's ENTRY comes next. A task can be preempted
 * between the two, so a probe cannot stop logging at once. It drains: new tail jumps to it are
 * hooked, and it logs until a grace period has passed. An OFF record then ends its open calls.
 */
#include <linux/cpu.h>

#include "log/lane.h"
#include "select/probe.h"
#include "select/route.h"
#include "sled/catalog.h"

#define for_each_recording_probe(probe, number)				\
	for (number = GLOBAL + 1; number < NR_SELECTIONS; number++)	\
		for_each_probe_in(probe, number)

/* Masks of lanes. A recording can stop without xtrace_mutex, so its state is read only once. */
struct demand {
	u8 open;		/* not stopped */
	u8 following;		/* open, and records the global selection too */
	u8 running;
};

static struct demand find_demand(void)
{
	struct demand demand = {};
	struct lane *lane;

	for_each_lane(lane) {
		enum xtrace_state state = lane_state(lane);

		if (state == XTRACE_STATE_STOPPED)
			continue;
		demand.open |= BIT(lane->number);
		if (lane->info.flags & XTRACE_RECORD_ENABLED)
			demand.following |= BIT(lane->number);
		if (state == XTRACE_STATE_RUNNING)
			demand.running |= BIT(lane->number);
	}
	return demand;
}

static bool can_log(const struct function *function)
{
	return !function->object->gone && function_is_patched(function);
}

static bool is_wanted(const struct probe *probe, const struct demand *demand)
{
	const struct probe *global = probe_find(probe->tracee, GLOBAL);
	u8 lanes = probe->selected ? demand->open : 0;

	if (global && global->selected)
		lanes |= demand->following;
	return (lanes & BIT(probe->selection)) && !probe->dropped && can_log(probe_function(probe));
}

/* Whether the probe needs what only the slow path can do. */
static bool needs_slow_path(const struct probe *probe)
{
	const struct tracee *tracee = probe->tracee;
	struct xtrace_capture capture = lane_capture(xtrace_lanes[probe->selection], probe, tracee);

	return probe->state != PROBE_ON || tracee->logs_argument || tracee->logs_event ||
	       (probe_tests_return(probe) && probe_hooks_entry(probe, tracee)) ||
	       (probe->plan && (!probe->has_quick_plan || probe_hooks_entry(probe, tracee))) ||
	       arguments_are_timed(capture) || result_is_timed(capture);
}

/* For a function that only @probe logs, and not by the slow path. */
static void prepare_quick_path(const struct probe *probe)
{
	const struct lane *lane = xtrace_lanes[probe->selection];
	struct tracee *tracee = probe->tracee;
	u8 words = lane_capture(lane, probe, tracee).words;

	WRITE_ONCE(tracee->words, words);
	WRITE_ONCE(tracee->price,
		   cost_value(probe_is_bare(probe) ? lane->costs.values[words] : lane->costs.tested));
}

static void set_route(struct tracee *tracee)
{
	u8 lanes = 0, route = LANE_GENERAL, joint = 0;
	bool slow = false, plain = true, bare = !tracee->hooked;
	struct probe *probe, *last = NULL, *lone = NULL;

	for_each_probe(probe, tracee) {
		if (!probe_logs(probe))
			continue;
		last = probe;
		lanes |= BIT(probe->selection);
		slow |= needs_slow_path(probe);
		plain &= lane_is_plain(xtrace_lanes[probe->selection]);
		bare &= probe_is_bare(probe);
	}

	if (!lanes) {
		route = LANE_NONE;
	} else if (!slow && is_power_of_2(lanes)) {
		prepare_quick_path(last);
		lone = plain ? last : NULL;
		if (bare)
			route = last->selection;
		else if (lone)
			joint = JOINT_LONE;
	} else if (!slow && plain && bare) {
		joint = lanes;
	}

	/* An event that finds one of these finds all that led to it. */
	smp_store_release(&tracee->lone, lone);
	/* Likewise. */
	smp_store_release(&xtrace_joint_lanes[tracee->id], joint);
	/* Likewise. */
	smp_store_release(&xtrace_routes[tracee->id], route);
}

static void set_state(struct probe *probe, enum probe_state state)
{
	if (probe_keeps_start(probe) && state == PROBE_ON && !probe_logs(probe))
		probe->logs_since = lane_now(xtrace_lanes[probe->selection]);
	/* The function may have a route already, so this publishes the probe. */
	smp_store_release(&probe->state, state);
	set_route(probe->tracee);
	xtrace_probes_changed(probe_function(probe));
}

static void follow_global_selection(const struct demand *demand)
{
	const struct probe *global;
	struct lane *lane;

	for_each_lane_in(lane, demand->following)
		for_each_probe_in(global, GLOBAL)
			if (global->selected && can_log(probe_function(global)))
				xtrace_probe_get(probe_function(global), lane->number);
}

/* Tells each reader of the functions that are about to log, before their first record. */
static void announce_probes(const struct demand *demand)
{
	unsigned int number, changed = 0;
	const struct probe *global;
	struct probe *probe;
	struct lane *lane;

	mutex_lock(&xtrace_catalog_mutex);
	follow_global_selection(demand);
	for_each_recording_probe(probe, number) {
		if (probe_logs(probe) || !is_wanted(probe, demand))
			continue;
		if (!probe->selected) {
			global = probe_find(probe->tracee, GLOBAL);
			probe->capture = global->capture;
			probe->alias = global->alias;
		}
		WRITE_ONCE(probe->state, PROBE_OFF);
		changed |= BIT(number);
	}
	mutex_unlock(&xtrace_catalog_mutex);

	for_each_lane_in(lane, changed) {
		/* A reader that finds a record finds the change. */
		smp_store_mb(lane->status->functions, lane->status->functions + 1);
	}
}

static unsigned int off_reason(const struct probe *probe)
{
	if (probe_function(probe)->object->gone)
		return XTRACE_OFF_UNLOADED;
	return probe->dropped ? XTRACE_OFF_BUDGET : XTRACE_OFF_DISABLED;
}

static long log_off_here(void *data)
{
	const struct lane *lane = data;
	const struct probe *probe;
	struct buffer *buffer;
	struct writer writer;

	for_each_probe_in(probe, lane->number) {
		if (probe->state != PROBE_CLOSING || !writer_begin(&writer))
			continue;
		buffer = buffer_of(lane, writer.cpu);
		if (buffer)
			log_sized(&buffer->ring, sized_tag(XTRACE_KIND_OFF, off_reason(probe), 0),
				  probe->tracee->id, lane_now(lane), NULL);
		writer_end(&writer);
	}
	return 0;
}

/* Logs on a CPU that has a ring of the full size, if one is online. */
static void log_off(struct lane *lane)
{
	unsigned int cpu;

	cpus_read_lock();
	cpu = cpumask_any_and(lane->filter.cpus, cpu_online_mask);
	work_on_cpu(cpu < nr_cpu_ids ? cpu : cpumask_any(cpu_online_mask), log_off_here, lane);
	cpus_read_unlock();
}

/* No task is left in text that is being freed, so its probes need no grace period. */
static bool can_close(const struct probe *probe, bool after_grace)
{
	if (probe_function(probe)->object->gone)
		return probe->state > PROBE_ON;
	return after_grace && probe->state == PROBE_EXPIRING;
}

static bool close_probes(bool after_grace)
{
	unsigned int number, closing = 0;
	struct probe *probe;
	struct lane *lane;

	for_each_recording_probe(probe, number) {
		if (can_close(probe, after_grace)) {
			WRITE_ONCE(probe->state, PROBE_CLOSING);
			closing |= BIT(number);
		}
	}
	if (!closing)
		return false;

	/* Waits for the slow path, so that a function's last record comes before its OFF. */
	kick_all_cpus_sync();
	for_each_lane_in(lane, closing) {
		log_off(lane);
		for_each_probe_in(probe, lane->number)
			if (probe->state == PROBE_CLOSING)
				set_state(probe, PROBE_OFF);
	}
	return true;
}

static enum probe_state next_state(const struct probe *probe, const struct demand *demand)
{
	if (is_wanted(probe, demand))
		return PROBE_ON;
	if (probe_logs(probe) && !(demand->running & BIT(probe->selection)))
		return PROBE_OFF;
	return probe->state == PROBE_ON ? PROBE_DRAINING : probe->state;
}

bool xtrace_routes_update(void)
{
	struct demand demand = find_demand();
	bool draining = false, gone = false;
	struct probe *probe;
	unsigned int number;

	lockdep_assert_held(&xtrace_mutex);
	announce_probes(&demand);
	for_each_recording_probe(probe, number) {
		set_state(probe, next_state(probe, &demand));
		if (can_close(probe, false))
			gone = true;
		else if (probe->state > PROBE_ON)
			draining = true;
	}
	if (gone)
		close_probes(false);
	return draining;
}

void xtrace_routes_expire(void)
{
	struct probe *probe;
	unsigned int number;

	lockdep_assert_held(&xtrace_mutex);
	for_each_recording_probe(probe, number)
		if (probe->state == PROBE_DRAINING)
			WRITE_ONCE(probe->state, PROBE_EXPIRING);
}

bool xtrace_routes_close(void)
{
	lockdep_assert_held(&xtrace_mutex);
	return close_probes(true);
}
