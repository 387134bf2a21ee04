// SPDX-License-Identifier: GPL-2.0
#include <net/netlink.h>

#include "control/describe.h"
#include "recording/recording.h"
#include "sled/catalog.h"
#include "sled/patch.h"
#include "sled/refusal.h"

static u32 flag_if(bool condition, u32 flag)
{
	return condition ? flag : 0;
}

/* A recording's reader needs to know what was hooked even after it has been restored. */
static u32 flags_of(const struct function *function, unsigned int selection)
{
	u8 lanes = selection == GLOBAL ? (u8)~BIT(GLOBAL) : BIT(selection);
	bool patched = function_is_patched(function), hooked = function->hooked && patched;

	if (selection != GLOBAL)
		hooked = function->hooked || ((function->under | function->triggers) & lanes);

	return flag_if(function->selected & BIT(GLOBAL), XTRACE_FUNCTION_ENABLED) |
	       flag_if(function->selected & ~function->dropped & lanes, XTRACE_FUNCTION_SELECTED) |
	       flag_if(function->nr_sleds, XTRACE_FUNCTION_XRAY) |
	       flag_if(function->logs_argument, XTRACE_FUNCTION_LOGS_ARG) |
	       flag_if(function->object->init, XTRACE_FUNCTION_INIT) |
	       flag_if(function->object->gone, XTRACE_FUNCTION_GONE) |
	       flag_if(hooked, XTRACE_FUNCTION_HOOKED) |
	       flag_if(function->attached && READ_ONCE(function->shared), XTRACE_FUNCTION_SHARED);
}

int describe_function(struct sk_buff *skb, const struct function *function, unsigned int selection)
{
	const struct choice *choice = &function->choices[selection];
	const struct object *object = function->object;
	const char *name = function->names;
	char refusal[REFUSAL_NAME_SIZE];
	unsigned int i;
	int err;

	err = nla_put_u32(skb, XTRACE_A_ID, function->id) ?:
	      nla_put_u32(skb, XTRACE_A_OFFSET, function->text.start - object->text.start) ?:
	      nla_put_u32(skb, XTRACE_A_FLAGS, flags_of(function, selection));
	for (i = 0; !err && i < function->nr_names; i++, name = next_name(name))
		err = nla_put_string(skb, XTRACE_A_NAME, name);
	if (!err && object->name[0])
		err = nla_put_string(skb, XTRACE_A_MODULE, object->name);
	if (!err && function->refusal)
		err = nla_put_string(skb, XTRACE_A_REFUSED, refusal_name(function, refusal));
	if (!err && ((function->selected | function->seen) & BIT(selection)))
		err = nla_put_u8(skb, XTRACE_A_ALIAS, choice->alias) ?:
		      nla_put(skb, XTRACE_A_CAPTURE, sizeof(choice->capture), &choice->capture);
	if (!err && (function->dropped & BIT(selection)))
		err = nla_put_u64_64bit(skb, XTRACE_A_DROPPED,
					budget_dropped_at(&recordings[selection]->budget, function->id),
					XTRACE_A_PAD);
	return err;
}

int describe_rule(struct sk_buff *skb, const struct rule *rule)
{
	struct nlattr *nest = nla_nest_start(skb, XTRACE_A_RULE);

	if (!nest || nla_put_string(skb, XTRACE_RULE_A_MODULE, rule->module) ||
	    nla_put_string(skb, XTRACE_RULE_A_PATTERN, rule->pattern) ||
	    (rule->exclude && nla_put_flag(skb, XTRACE_RULE_A_EXCLUDE)))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

static int describe_owner(struct sk_buff *skb, const struct recording *recording)
{
	struct nlattr *nest = nla_nest_start(skb, XTRACE_A_OWNER);
	const struct xtrace_info *info = &recording->info;
	const struct owner *owner = &recording->owner;
	const struct function *function;
	u32 recorded = 0, dropped = 0;

	for_each_function(function) {
		recorded += !!(function->recorded & BIT(recording->lane));
		dropped += !!(function->dropped & BIT(recording->lane));
	}

	if (!nest || nla_put_u32(skb, XTRACE_OWNER_A_RECORDING, info->id) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_PID,
			pid_has_task(owner->pid, PIDTYPE_TGID) ? pid_vnr(owner->pid) : 0) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_UID, from_kuid_munged(current_user_ns(), owner->uid)) ||
	    nla_put_string(skb, XTRACE_OWNER_A_NAME, owner->name) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_FLAGS, info->flags) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_STATE, recording_state(recording)) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_CLOCK, info->clock) ||
	    (READ_ONCE(recording->persistent) && nla_put_flag(skb, XTRACE_OWNER_A_PERSISTENT)) ||
	    (filter_target_is_gone(&recording->filter) &&
	     nla_put_flag(skb, XTRACE_OWNER_A_TARGET_GONE)) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_FUNCTIONS, recorded) ||
	    nla_put_u32(skb, XTRACE_OWNER_A_DROPPED, dropped) ||
	    nla_put_u64_64bit(skb, XTRACE_OWNER_A_BUFFER_SIZE, info->buffer_size,
			      XTRACE_OWNER_A_PAD) ||
	    nla_put_u64_64bit(skb, XTRACE_OWNER_A_LOST, buffers_lost(recording),
			      XTRACE_OWNER_A_PAD))
		return -EMSGSIZE;
	nla_nest_end(skb, nest);
	return 0;
}

int describe_status(struct sk_buff *skb)
{
	struct recording *recording;
	struct patch_totals totals;
	int err;

	patch_count(&totals);
	err = nla_put_string(skb, XTRACE_A_RELEASE, XTRACE_RELEASE) ?:
	      nla_put_u32(skb, XTRACE_A_ENABLED, totals.enabled) ?:
	      nla_put_u32(skb, XTRACE_A_PATCHED_SITES, totals.sites) ?:
	      nla_put_u32(skb, XTRACE_A_HOOKED, totals.hooked) ?:
	      nla_put_u32(skb, XTRACE_A_STUCK, totals.stuck);
	for_each_recording(recording)
		err = err ?: describe_owner(skb, recording);
	return err;
}
