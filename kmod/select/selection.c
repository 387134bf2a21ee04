// SPDX-License-Identifier: GPL-2.0
/* Adds functions to a selection, and takes them out. */
#include <linux/slab.h>

#include "select/check.h"
#include "select/plan.h"
#include "select/probe.h"
#include "select/route.h"
#include "select/rule.h"
#include "select/selection.h"
#include "select/settle.h"
#include "sled/catalog.h"
#include "sled/patch.h"

struct undo {
	bool selected, dropped;
};

/* NULL if the function has none in the request's selection. */
static struct probe *probe_for(const struct select_request *request, u32 id)
{
	return probe_find(&catalog_function(id)->tracee, request_selection(request));
}

static void set_selected(struct probe *probe, bool selected, bool dropped)
{
	probe->selected = selected;
	probe->dropped = dropped;
	xtrace_probes_changed(probe_function(probe));
}

/* Selects and patches the choices, or leaves all as it was. */
static int patch_choices(const struct select_request *request, struct xtrace_reason *why)
{
	struct undo *undo = kvmalloc_array(request->nr_choices, sizeof(*undo), GFP_KERNEL);
	unsigned int i, selection = request_selection(request);
	struct probe *probe;
	int err;

	if (!undo)
		return refuse(why, -ENOMEM, "out of memory");

	mutex_lock(&xtrace_catalog_mutex);
	for (i = 0; i < request->nr_choices; i++) {
		probe = xtrace_probe_get(catalog_function(request->choices[i].id), selection);
		undo[i] = (struct undo){ probe->selected, probe->dropped };
		set_selected(probe, true, false);
	}
	mutex_unlock(&xtrace_catalog_mutex);

	err = xtrace_patch_add(true, why);
	if (err) {
		/* Backwards, because a function may have been chosen twice. */
		while (i--)
			set_selected(probe_for(request, request->choices[i].id), undo[i].selected,
				     undo[i].dropped);
		xtrace_settle_wait_on_return(xtrace_selections_shrink());
	}
	kvfree(undo);
	return err;
}

static void take_choice(const struct select_request *request, const struct xtrace_choice *choice)
{
	struct probe *probe = probe_for(request, choice->id);

	probe->capture = choice->capture;
	probe->alias = choice->alias;
	if (choice->flags & XTRACE_CHOICE_UNDER) {
		probe->under = true;
		request->lane->filter.has_under = true;
	}
}

static void take_trigger(const struct select_request *request, struct xtrace_trigger trigger)
{
	struct probe *probe = probe_for(request, trigger.id);
	struct lane *lane = request->lane;

	if (trigger.kind == XTRACE_TRIGGER_SLOWER)
		trigger.value = mul_u64_u64_div_u64(trigger.value, lane->info.clock_hz,
						    NSEC_PER_SEC);
	xtrace_probe_add_trigger(probe, &trigger);
	probe->roams = !cpumask_subset(cpu_possible_mask, lane->filter.cpus);
	lane->triggers.count++;
}

/* For a request that has been checked. */
int xtrace_selection_enable(struct select_request *request, struct xtrace_reason *why)
{
	unsigned int i;
	int err;

	lockdep_assert_held(&xtrace_mutex);
	err = request->nr_choices ? patch_choices(request, why) : 0;
	if (err)
		return err;

	for (i = 0; i < request->nr_choices; i++)
		take_choice(request, &request->choices[i]);
	for (i = 0; i < request->nr_triggers; i++)
		take_trigger(request, request->triggers[i]);
	xtrace_plans_take(request);
	xtrace_rules_add(request_selection(request), &request->rules);
	xtrace_routes_update();
	return 0;
}

u64 xtrace_selections_shrink(void)
{
	bool draining = xtrace_routes_update();

	xtrace_patch_remove();
	xtrace_probes_prune();
	return draining || xtrace_stubs_are_retired() ? xtrace_settle_request() : 0;
}

u64 xtrace_selection_clear(unsigned int selection)
{
	struct probe *probe;

	lockdep_assert_held(&xtrace_mutex);
	xtrace_rules_clear(selection);
	for_each_probe_in(probe, selection)
		set_selected(probe, false, probe->dropped);
	return xtrace_selections_shrink();
}

int xtrace_selection_disable(struct select_request *request, struct xtrace_reason *why)
{
	struct probe *probe;
	unsigned int i;
	int err;

	lockdep_assert_held(&xtrace_mutex);
	if (request->all) {
		xtrace_settle_wait_on_return(xtrace_selection_clear(request_selection(request)));
		return 0;
	}
	err = xtrace_request_check_disable(request, why);
	if (err)
		return err;

	xtrace_rules_take_back(request_selection(request), &request->rules);
	for (i = 0; i < request->nr_choices; i++) {
		probe = probe_for(request, request->choices[i].id);
		if (probe)
			set_selected(probe, false, probe->dropped);
	}
	xtrace_settle_wait_on_return(xtrace_selections_shrink());
	return 0;
}

struct selection_totals xtrace_selection_count(unsigned int selection)
{
	struct selection_totals totals = {};
	const struct probe *probe;

	lockdep_assert_held(&xtrace_mutex);
	for_each_probe_in(probe, selection) {
		totals.selected += probe->selected && !probe_function(probe)->object->gone;
		totals.logging += probe_logs(probe);
		totals.dropped += probe->dropped;
	}
	return totals;
}
