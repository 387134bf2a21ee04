// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "arch/x86/stub.h"
#include "recording/route.h"
#include "recording/rule.h"
#include "recording/selection.h"
#include "recording/settle.h"
#include "sled/catalog.h"
#include "sled/patch.h"
#include "sled/refusal.h"

struct undo {
	u8 selected, dropped;
};

static unsigned int selection_of(const struct request *request)
{
	return request->recording ? request->recording->lane : GLOBAL;
}

static bool has_yet_to_start(const struct request *request)
{
	return request->recording && recording_state(request->recording) == XTRACE_STATE_CREATED;
}

static int no_such_function(u32 id, struct xtrace_reason *why)
{
	return refuse(why, -ENOENT, "there is no function %u; has its module been unloaded?", id);
}

static int check_hookable(const struct function *function, struct xtrace_reason *why)
{
	if (function->never_hook || function->logs_event)
		return refuse(why, -EOPNOTSUPP,
			      "the return of %s cannot be hooked, as a trigger or --under needs",
			      function->names);
	return 0;
}

static int check_choice(const struct request *request, const struct xtrace_choice *choice,
			struct xtrace_reason *why)
{
	const struct function *function = catalog_function(choice->id);
	char refusal[REFUSAL_NAME_SIZE];

	if (!function || function->object->gone)
		return no_such_function(choice->id, why);
	if (function->refusal)
		return refuse(why, -EPERM, "%s cannot be traced: %s", function->names,
			      refusal_name(function, refusal));
	if (choice->alias >= function->nr_names || (choice->flags & ~XTRACE_CHOICE_UNDER) ||
	    choice->reserved)
		return refuse(why, -EINVAL, "the choice of %s has fields that make no sense",
			      function->names);
	if (choice->flags && !has_yet_to_start(request))
		return refuse(why, -EINVAL, "--under is for a recording that has yet to start");
	return capture_check(&choice->capture, why) ?:
	       choice->flags ? check_hookable(function, why) : 0;
}

static int check_trigger(const struct request *request, const struct xtrace_trigger *trigger,
			 struct xtrace_reason *why)
{
	unsigned int i;

	if (!has_yet_to_start(request) || !request->recording->policy.overwrite)
		return refuse(why, -EINVAL,
			      "triggers are for a flight recording that has yet to start");
	if (request->recording->triggers.count + request->nr_triggers > XTRACE_MAX_TRIGGERS)
		return refuse(why, -E2BIG, "a recording can have %d triggers at most",
			      XTRACE_MAX_TRIGGERS);

	for (i = 0; i < request->nr_choices; i++)
		if (request->choices[i].id == trigger->id)
			return trigger_check(trigger, why) ?:
			       check_hookable(catalog_function(trigger->id), why);
	return refuse(why, -EINVAL, "the function of a trigger must be among the choices");
}

static int check_request(const struct request *request, struct xtrace_reason *why)
{
	unsigned int i;
	int err;

	if (request->recording && recording_state(request->recording) == XTRACE_STATE_STOPPED)
		return refuse(why, -EINVAL, "the recording has stopped");

	err = rules_check_room(selection_of(request), &request->rules, why);
	for (i = 0; !err && i < request->nr_choices; i++)
		err = check_choice(request, &request->choices[i], why);
	for (i = 0; !err && i < request->nr_triggers; i++)
		err = check_trigger(request, &request->triggers[i], why);
	return err;
}

/* Selects and patches the choices, or leaves all as it was. */
static int patch_choices(const struct request *request, struct xtrace_reason *why)
{
	struct undo *undo = kvmalloc_array(request->nr_choices, sizeof(*undo), GFP_KERNEL);
	u8 bit = BIT(selection_of(request));
	struct function *function;
	unsigned int i;
	int err;

	if (!undo)
		return refuse(why, -ENOMEM, "out of memory");

	for (i = 0; i < request->nr_choices; i++) {
		function = catalog_function(request->choices[i].id);
		undo[i] = (struct undo){ function->selected, function->dropped };
		function->selected |= bit;
		function->dropped &= ~bit;
	}

	err = patch_add(true, why);
	if (err) {
		/* Backwards, because a function may have been chosen twice. */
		while (i--) {
			function = catalog_function(request->choices[i].id);
			function->selected = undo[i].selected;
			function->dropped = undo[i].dropped;
		}
		settle_wait_on_return(selections_shrink());
	}
	kvfree(undo);
	return err;
}

int selection_enable(struct request *request, struct xtrace_reason *why)
{
	unsigned int i, selection = selection_of(request);
	int err;

	err = check_request(request, why) ?: request->nr_choices ? patch_choices(request, why) : 0;
	if (err)
		return err;

	for (i = 0; i < request->nr_choices; i++) {
		const struct xtrace_choice *choice = &request->choices[i];
		struct function *function = catalog_function(choice->id);

		function->choices[selection] = (struct choice){ choice->capture, choice->alias };
		if (choice->flags & XTRACE_CHOICE_UNDER) {
			function->under |= BIT(selection);
			request->recording->filter.has_under = true;
		}
	}
	for (i = 0; i < request->nr_triggers; i++) {
		catalog_function(request->triggers[i].id)->triggers |= BIT(selection);
		triggers_add(request->recording, &request->triggers[i]);
	}
	rules_add(selection, &request->rules);
	routes_update();
	return 0;
}

/* After functions have ceased to be wanted. Returns the ticket for what is left to do, or 0. */
u64 selections_shrink(void)
{
	bool any_leaving = routes_update();

	patch_remove();
	return any_leaving || stubs_are_retired() ? settle_request() : 0;
}

u64 selection_clear(unsigned int selection)
{
	struct function *function;

	rules_clear(selection);
	for_each_function(function)
		function->selected &= ~BIT(selection);
	return selections_shrink();
}

int selection_disable(struct request *request, struct xtrace_reason *why)
{
	unsigned int i, selection = selection_of(request);
	int err;

	if (request->all) {
		settle_wait_on_return(selection_clear(selection));
		return 0;
	}

	err = rules_check_room(selection, &request->rules, why);
	for (i = 0; !err && i < request->nr_choices; i++)
		if (!catalog_function(request->choices[i].id))
			err = no_such_function(request->choices[i].id, why);
	if (err)
		return err;

	rules_take_back(selection, &request->rules);
	for (i = 0; i < request->nr_choices; i++)
		catalog_function(request->choices[i].id)->selected &= ~BIT(selection);
	settle_wait_on_return(selections_shrink());
	return 0;
}

/* Leaves no trace of a recording that has stopped, so that its lane can be used again. */
void selection_forget(unsigned int lane)
{
	struct function *function;
	u8 others = ~BIT(lane);

	for_each_function(function) {
		function->under &= others;
		function->triggers &= others;
		function->dropped &= others;
		function->seen &= others;
	}
	catalog_prune();
}
