// SPDX-License-Identifier: GPL-2.0
/* Which recordings log each function, and so which lane it has. */
#include <linux/cpu.h>

#include "recording/log.h"
#include "recording/route.h"
#include "sled/catalog.h"
#include "sled/patch.h"

/* Masks of lanes. */
struct demand {
	u8 open;		/* not stopped */
	u8 following;		/* and records the global selection */
	u8 running;
};

/* These spare a grace period that concerns no function the walks through the catalog. */
static bool any_leaving, any_parting;

static struct demand find_demand(void)
{
	struct recording *recording;
	struct demand demand = {};

	for_each_recording(recording) {
		if (recording_state(recording) == XTRACE_STATE_STOPPED)
			continue;
		demand.open |= BIT(recording->lane);
		if (recording->info.flags & XTRACE_RECORD_ENABLED)
			demand.following |= BIT(recording->lane);
		if (recording_state(recording) == XTRACE_STATE_RUNNING)
			demand.running |= BIT(recording->lane);
	}
	return demand;
}

static u8 lanes_wanting(const struct function *function, const struct demand *demand)
{
	u8 lanes = function->selected & demand->open;

	if (function->selected & BIT(GLOBAL))
		lanes |= demand->following;
	if (!lanes || function->object->gone || !function_is_patched(function))
		return 0;
	return lanes & ~function->dropped;
}

static void set_lane(const struct function *function)
{
	u8 lanes = function->recorded, lane = lanes ? __ffs(lanes) : LANE_NONE;

	if (lanes && (lanes != BIT(lane) || function->leaving || function->hooked ||
		      function->logs_argument || function->logs_event ||
		      ((function->under | function->triggers) & lanes)))
		lane = LANE_GENERAL;
	/* The slow path finds the masks that led to it. */
	smp_store_release(&xtrace_lanes[function->id], lane);
}

/* Before their first record. */
static void announce_newcomers(const struct demand *demand)
{
	struct function *function;
	unsigned int lane, changed = 0;

	mutex_lock(&catalog_mutex);
	for_each_function(function) {
		u8 gained = lanes_wanting(function, demand) & ~function->recorded;

		for_each_lane(lane, gained & ~function->selected)
			function->choices[lane] = function->choices[GLOBAL];
		function->seen |= gained;
		changed |= gained;
	}
	mutex_unlock(&catalog_mutex);

	for_each_lane(lane, changed) {
		struct xtrace_status *status = recordings[lane]->status;

		/* A reader that finds a record finds the change. */
		smp_store_mb(status->functions, status->functions + 1);
	}
}

static unsigned int why_it_leaves(const struct function *function, unsigned int lane)
{
	if (function->object->gone)
		return XTRACE_OFF_UNLOADED;
	return function->dropped & BIT(lane) ? XTRACE_OFF_BUDGET : XTRACE_OFF_DISABLED;
}

/* The functions whose logs end now. */
struct farewell {
	bool after_grace;
	struct recording *recording;	/* that is being told */
};

/* No task is left in text that is being freed, so its functions need no grace period. */
static u8 lanes_to_leave(const struct function *function, const struct farewell *farewell)
{
	if (function->object->gone)
		return function->leaving;
	return farewell->after_grace ? function->parting : 0;
}

static long log_leavers(void *data)
{
	const struct farewell *farewell = data;
	struct recording *recording = farewell->recording;
	struct function *function;
	struct buffer *buffer;
	struct writer writer;

	for_each_function(function) {
		if (!(lanes_to_leave(function, farewell) & BIT(recording->lane)) ||
		    !writer_begin(&writer))
			continue;
		buffer = buffer_of(recording, writer.cpu);
		if (buffer)
			log_sized(&buffer->ring,
				  sized_tag(XTRACE_KIND_OFF,
					    why_it_leaves(function, recording->lane), 0),
				  function->id, recording_now(recording), NULL);
		writer_end(&writer);
	}
	return 0;
}

/* On a CPU that has a ring of the full size, if one is online. */
static void announce_leavers(struct farewell *farewell)
{
	unsigned int cpu;

	cpus_read_lock();
	cpu = cpumask_any_and(farewell->recording->filter.cpus, cpu_online_mask);
	work_on_cpu(cpu < nr_cpu_ids ? cpu : cpumask_any(cpu_online_mask), log_leavers, farewell);
	cpus_read_unlock();
}

static void see_off(bool after_grace)
{
	struct farewell farewell = { after_grace };
	struct function *function;
	unsigned int lane, lanes = 0;

	for_each_function(function) {
		u8 left = lanes_to_leave(function, &farewell);

		if (left)
			WRITE_ONCE(function->recorded, function->recorded & ~left);
		lanes |= left;
	}
	/* Its last record comes before OFF. */
	kick_all_cpus_sync();
	for_each_lane(lane, lanes) {
		farewell.recording = recordings[lane];
		announce_leavers(&farewell);
	}
	for_each_function(function) {
		u8 left = lanes_to_leave(function, &farewell);

		if (!left)
			continue;
		function->parting &= ~left;
		WRITE_ONCE(function->leaving, function->leaving & ~left);
		set_lane(function);
	}
}

/*
 * After functions have been patched, and before any are restored.
 *
 * A TAIL record promises its callee's ENTRY. So a function that leaves a running recording goes
 * on being logged, while jumps to it are hooked, until a grace period has kept all those
 * promises. Returns whether any function needs one.
 */
bool routes_update(void)
{
	struct demand demand = find_demand();
	struct function *function;
	bool any_gone = false;

	lockdep_assert_held(&xtrace_mutex);
	announce_newcomers(&demand);
	any_leaving = false;
	for_each_function(function) {
		u8 lanes;

		if (!function->selected && !function->recorded)
			continue;
		lanes = lanes_wanting(function, &demand);
		WRITE_ONCE(function->leaving, function->recorded & ~lanes & demand.running);
		WRITE_ONCE(function->recorded, lanes | function->leaving);
		function->parting &= function->leaving;
		set_lane(function);
		if (function->leaving && function->object->gone)
			any_gone = true;
		else if (function->leaving)
			any_leaving = true;
	}
	if (any_gone)
		see_off(false);
	return any_leaving;
}

/* Before a grace period: chooses what routes_see_off() ends after it. */
void routes_expire(void)
{
	struct function *function;

	lockdep_assert_held(&xtrace_mutex);
	any_parting = any_leaving;
	if (!any_parting)
		return;
	for_each_function(function)
		function->parting = function->leaving;
	any_leaving = false;
}

/* Returns whether there may be functions to restore now. */
bool routes_see_off(void)
{
	lockdep_assert_held(&xtrace_mutex);
	if (any_parting)
		see_off(true);
	return any_parting;
}
