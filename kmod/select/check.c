// SPDX-License-Identifier: GPL-2.0
/* Refuses a request that cannot be carried out, before anything has changed. */
#include "select/check.h"
#include "select/plan.h"
#include "select/rule.h"
#include "sled/catalog.h"
#include "sled/refusal.h"

#define MAX_TIME_NS (7ULL * 24 * 3600 * NSEC_PER_SEC)

static int check_capture(const struct xtrace_capture *capture, struct xtrace_reason *why)
{
	if (capture->words > XTRACE_MAX_WORDS || capture->result_words > XTRACE_MAX_WORDS)
		return refuse(why, -EINVAL, "%d words at most can be captured", XTRACE_MAX_WORDS);
	if (hweight32(capture->strings) > XTRACE_MAX_STRINGS)
		return refuse(why, -EINVAL, "%d strings at most can be captured",
			      XTRACE_MAX_STRINGS);
	if (capture->strings >> capture->words || capture->result_string > 1 ||
	    capture->length > (capture->strings ? capture->words : 0))
		return refuse(why, -EINVAL, "a capture has fields that make no sense");
	return 0;
}

static int check_condition(const struct xtrace_trigger *trigger, struct xtrace_reason *why)
{
	if (trigger->kind > XTRACE_TRIGGER_LONG)
		return refuse(why, -EINVAL, "there is no trigger of kind %u", trigger->kind);
	if (trigger->kind == XTRACE_TRIGGER_SLOWER && (u64)trigger->value > MAX_TIME_NS)
		return refuse(why, -ERANGE, "a trigger's time can be a week at most");
	return 0;
}

static bool has_yet_to_start(const struct select_request *request)
{
	return request->lane && lane_state(request->lane) == XTRACE_STATE_CREATED;
}

static int no_such_function(u32 id, struct xtrace_reason *why)
{
	return refuse(why, -ENOENT, "there is no function %u; has its module been unloaded?", id);
}

static int check_hookable(const struct function *function, struct xtrace_reason *why)
{
	if (function->tracee.never_hook || function->tracee.logs_event)
		return refuse(why, -EOPNOTSUPP,
			      "the return of %s cannot be hooked, as a trigger or --under needs",
			      function->tracee.names);
	return 0;
}

static int check_choice(const struct select_request *request, const struct xtrace_choice *choice,
			struct xtrace_reason *why)
{
	const struct function *function = catalog_function(choice->id);
	char refusal[REFUSAL_NAME_SIZE];
	int err;

	if (!function || function->object->gone)
		return no_such_function(choice->id, why);
	if (function->refusal)
		return refuse(why, -EPERM, "%s cannot be traced: %s", function->tracee.names,
			      xtrace_refusal_name(function, refusal));
	if (choice->alias >= function->nr_names || (choice->flags & ~XTRACE_CHOICE_UNDER) ||
	    choice->reserved)
		return refuse(why, -EINVAL, "the choice of %s has fields that make no sense",
			      function->tracee.names);
	if (choice->flags && !has_yet_to_start(request))
		return refuse(why, -EINVAL, "--under is for a recording that has yet to start");
	err = check_capture(&choice->capture, why);
	if (!err && choice->flags)
		err = check_hookable(function, why);
	return err;
}

static int check_trigger(const struct select_request *request, const struct xtrace_trigger *trigger,
			 struct xtrace_reason *why)
{
	unsigned int i;

	if (!has_yet_to_start(request) || !request->lane->policy.overwrite)
		return refuse(why, -EINVAL,
			      "triggers are for a flight recording that has yet to start");
	if (request->lane->triggers.count + request->nr_triggers > XTRACE_MAX_TRIGGERS)
		return refuse(why, -E2BIG, "a recording can have %d triggers at most",
			      XTRACE_MAX_TRIGGERS);

	for (i = 0; i < request->nr_choices; i++)
		if (request->choices[i].id == trigger->id)
			return check_condition(trigger, why) ?:
			       check_hookable(catalog_function(trigger->id), why);
	return refuse(why, -EINVAL, "the function of a trigger must be among the choices");
}

int xtrace_request_check_enable(const struct select_request *request, struct xtrace_reason *why)
{
	unsigned int i;
	int err;

	if (request->lane && lane_state(request->lane) == XTRACE_STATE_STOPPED)
		return refuse(why, -EINVAL, "the recording has stopped");

	err = xtrace_rules_check_room(request_selection(request), &request->rules, why);
	for (i = 0; !err && i < request->nr_choices; i++)
		err = check_choice(request, &request->choices[i], why);
	for (i = 0; !err && i < request->nr_triggers; i++)
		err = check_trigger(request, &request->triggers[i], why);
	return err ?: xtrace_plans_check(request, why);
}

int xtrace_request_check_disable(const struct select_request *request, struct xtrace_reason *why)
{
	int err = xtrace_rules_check_room(request_selection(request), &request->rules, why);
	unsigned int i;

	for (i = 0; !err && i < request->nr_choices; i++)
		if (!catalog_function(request->choices[i].id))
			err = no_such_function(request->choices[i].id, why);
	return err;
}
