// SPDX-License-Identifier: GPL-2.0
#include <net/netlink.h>

#include "control/describe.h"
#include "recording/buffers.h"
#include "recording/filter.h"
#include "recording/recording.h"
#include "select/selection.h"
#include "sled/catalog.h"
#include "sled/patch.h"
#include "sled/refusal.h"

static u32 flag_if(bool condition, u32 flag)
{
	return condition ? flag : 0;
}

/* By the recording of @selection or, for GLOBAL, by any. */
static bool is_selected(const struct tracee *tracee, unsigned int selection)
{
	const struct probe *probe;

	for_each_probe(probe, tracee) {
		if (probe->selection == GLOBAL || !probe->selected || probe->dropped)
			continue;
		if (selection == GLOBAL || probe->selection == selection)
			return true;
	}
	return false;
}

static u32 flags_of(const struct function *function, unsigned int selection)
{
	const struct tracee *tracee = &function->tracee;
	const struct probe *global = probe_find(tracee, GLOBAL);
	bool hooked = tracee->hooked && function_is_patched(function);

	/* A recording's reader must know what was hooked even after it has been restored. */
	if (selection != GLOBAL)
		hooked = probe_hooks_entry(probe_find(tracee, selection), tracee);

	return flag_if(global && global->selected, XTRACE_FUNCTION_ENABLED) |
	       flag_if(is_selected(tracee, selection), XTRACE_FUNCTION_SELECTED) |
	       flag_if(function->nr_sleds, XTRACE_FUNCTION_XRAY) |
	       flag_if(tracee->logs_argument, XTRACE_FUNCTION_LOGS_ARG) |
	       flag_if(function->object->init, XTRACE_FUNCTION_INIT) |
	       flag_if(function->object->gone, XTRACE_FUNCTION_GONE) |
	       flag_if(hooked, XTRACE_FUNCTION_HOOKED) |
	       flag_if(function->attached && READ_ONCE(tracee->shared), XTRACE_FUNCTION_SHARED);
}

static int describe_probe(struct sk_buff *skb, const struct probe *probe)
{
	if (!probe || (!probe->selected && probe->state == PROBE_NEW))
		return 0;
	if (nla_put_u8(skb, XTRACE_A_ALIAS, probe->alias) ||
	    nla_put(skb, XTRACE_A_CAPTURE, sizeof(probe->capture), &probe->capture) ||
	    (probe->dropped &&
	     nla_put_u64_64bit(skb, XTRACE_A_DROPPED, probe->dropped_at, XTRACE_A_PAD)))
		return -EMSGSIZE;
	return 0;
}

/* A recording's @selection must have a probe on @function. */
int xtrace_describe_function(struct sk_buff *skb, const struct function *function,
			     unsigned int selection)
{
	const struct object *object = function->object;
	const char *name = function->tracee.names;
	char refusal[REFUSAL_NAME_SIZE];
	unsigned int i;

	lockdep_assert_held(&xtrace_catalog_mutex);
	if (nla_put_u32(skb, XTRACE_A_ID, function->tracee.id) ||
	    nla_put_u32(skb, XTRACE_A_OFFSET, function->text.start - object->text.start) ||
	    nla_put_u32(skb, XTRACE_A_FLAGS, flags_of(function, selection)))
		return -EMSGSIZE;
	for (i = 0; i < function->nr_names; i++, name = next_name(name))
		if (nla_put_string(skb, XTRACE_A_NAME, name))
			return -EMSGSIZE;
	if (object->name[0] && nla_put_string(skb, XTRACE_A_MODULE, object->name))
		return -EMSGSIZE;
	if (function->refusal &&
	    nla_put_string(skb, XTRACE_A_REFUSED, xtrace_refusal_name(function, refusal)))
		return -EMSGSIZE;
	return describe_probe(skb, probe_find(&function->tracee, selection));
}

int xtrace_describe_rule(struct sk_buff *skb, const struct rule *rule)
{
	struct nlattr *nest = nla_nest_start(skb, XTRACE_A_RULE);

	lockdep_assert_held(&xtrace_catalog_mutex);
	if (!nest || nla_put_string(skb, XTRACE_RULE_A_MODULE, rule->module) ||
	    nla_put_string(skb, XTRACE_RULE_A_PATTERN, rule->pattern) ||
	    (rule->exclude && nla_put_flag(skb, XTRACE_RULE_A_EXCLUDE)))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int describe_triggers(struct sk_buff *skb, struct recording *recording)
{
	const struct lane *lane = &recording->lane;
	bool full;

	mutex_lock(&recording->state_lock);
	full = nla_put_u32(skb, XTRACE_OWNER_A_TRIGGERS, lane->status->triggers) ||
	       (lane_is_paused(lane) && nla_put_flag(skb, XTRACE_OWNER_A_PAUSED)) ||
	       (recording->fired_at &&
		(nla_put_string(skb, XTRACE_OWNER_A_FIRED_BY, recording->last_catch.function) ||
		 nla_put_u64_64bit(skb, XTRACE_OWNER_A_FIRED_AT, recording->fired_at,
				   XTRACE_OWNER_A_PAD)));
	mutex_unlock(&recording->state_lock);
	return full ? -EMSGSIZE : 0;
}

static int describe_owner(struct sk_buff *skb, const struct lane *lane)
{
	struct selection_totals totals = xtrace_selection_count(lane->number);
	struct nlattr *nest = nla_nest_start(skb, XTRACE_A_OWNER);
	struct recording *recording = recording_of(lane);
	const struct owner *owner = &recording->owner;
	const struct xtrace_info *info = &lane->info;

	if (!nest || nla_put_u32(skb, XTRACE_OWNER_A_RECORDING, info->id) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_PID,
			pid_has_task(owner->pid, PIDTYPE_TGID) ? pid_vnr(owner->pid) : 0) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_UID, from_kuid_munged(current_user_ns(), owner->uid)) ||
	    nla_put_string(skb, XTRACE_OWNER_A_NAME, owner->name) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_FLAGS, info->flags) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_STATE, lane_state(lane)) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_CLOCK, info->clock) ||
	    (READ_ONCE(recording->persistent) && nla_put_flag(skb, XTRACE_OWNER_A_PERSISTENT)) ||
	    (xtrace_filter_target_is_gone(&lane->filter) &&
	     nla_put_flag(skb, XTRACE_OWNER_A_TARGET_GONE)) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_FUNCTIONS, totals.logging) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_DROPPED, totals.dropped) ||
	    nla_put_u64_64bit(skb, XTRACE_OWNER_A_BUFFER_SIZE, info->buffer_size,
			      XTRACE_OWNER_A_PAD) ||
	    nla_put_u64_64bit(skb, XTRACE_OWNER_A_LOST, xtrace_buffers_lost(lane),
			      XTRACE_OWNER_A_PAD) ||
	    describe_triggers(skb, recording))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

int xtrace_describe_status(struct sk_buff *skb)
{
	struct patch_totals totals;
	const struct lane *lane;

	lockdep_assert_held(&xtrace_mutex);
	xtrace_patch_count(&totals);
	if (nla_put_string(skb, XTRACE_A_RELEASE, XTRACE_RELEASE) ||
	    nla_put_u32(skb, XTRACE_A_ENABLED, xtrace_selection_count(GLOBAL).selected) ||
	    nla_put_u32(skb, XTRACE_A_PATCHED_SITES, totals.sites) ||
	    nla_put_u32(skb, XTRACE_A_HOOKED, totals.hooked) ||
	    nla_put_u32(skb, XTRACE_A_STUCK, totals.stuck))
		return -EMSGSIZE;
	for_each_lane(lane)
		if (describe_owner(skb, lane))
			return -EMSGSIZE;
	return 0;
}
