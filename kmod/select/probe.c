// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/smp.h>

#include "log/lane.h"
#include "select/probe.h"
#include "sled/catalog.h"

/*
 * A module that loads, or a change of the global selection, adds probes to recordings that have
 * no request under way to fail. A probe that went missing would be a wrong count.
 */
#define GFP_PROBE (GFP_KERNEL | __GFP_NOFAIL)

struct selection xtrace_selections[NR_SELECTIONS];

/* The pointer that leads to the probe of @selection, or to the first one after it. */
static struct probe **link_to(struct tracee *tracee, unsigned int selection)
{
	struct probe **link = &tracee->probes;

	lockdep_assert_held(&xtrace_mutex);
	lockdep_assert_held(&xtrace_catalog_mutex);
	while (*link && (*link)->selection < selection)
		link = &(*link)->next;
	return link;
}

struct probe *xtrace_probe_get(struct function *function, unsigned int selection)
{
	struct probe *probe, **link = link_to(&function->tracee, selection);

	if (*link && (*link)->selection == selection)
		return *link;

	probe = kzalloc(sizeof(*probe), GFP_PROBE);
	probe->next = *link;
	probe->selection = selection;
	probe->tracee = &function->tracee;
	INIT_LIST_HEAD(&probe->tally.link);
	list_add_tail(&probe->link, &xtrace_selections[selection].probes);
	/* The slow path finds it whole. */
	smp_store_release(link, probe);
	return probe;
}

void xtrace_probe_add_trigger(struct probe *probe, const struct xtrace_trigger *trigger)
{
	/* The array moves, so no writer may be reading it. */
	WARN_ON_ONCE(lane_state(xtrace_lanes[probe->selection]) == XTRACE_STATE_RUNNING);
	probe->triggers = krealloc_array(probe->triggers, probe->nr_triggers + 1, sizeof(*trigger),
					 GFP_PROBE);
	probe->triggers[probe->nr_triggers++] = *trigger;
}

void xtrace_probes_changed(struct function *function)
{
	const struct probe *probe;

	lockdep_assert_held(&xtrace_mutex);
	function->wanted = false;
	for_each_probe(probe, &function->tracee)
		if ((probe->selected && !probe->dropped) || probe_logs(probe))
			function->wanted = true;
}

/* Its @next stays valid, for a slow path that stands on it. */
static void unlink_probe(struct probe *probe, struct list_head *dead)
{
	WARN_ON_ONCE(probe_logs(probe));
	WRITE_ONCE(*link_to(probe->tracee, probe->selection), probe->next);
	list_move(&probe->link, dead);
	xtrace_probes_changed(probe_function(probe));
}

static void free_unlinked(struct list_head *dead)
{
	struct probe *probe, *next;

	/* Waits for the slow path. */
	if (!list_empty(dead))
		kick_all_cpus_sync();
	list_for_each_entry_safe(probe, next, dead, link) {
		kfree(probe->plan);
		kfree(probe->triggers);
		kfree(probe);
	}
	xtrace_catalog_prune();
}

static bool is_garbage(const struct probe *probe)
{
	return probe->state == PROBE_NEW &&
	       (!probe->selected || probe_function(probe)->object->gone);
}

void xtrace_probes_prune(void)
{
	struct selection *selection;
	struct probe *probe, *next;
	LIST_HEAD(dead);

	mutex_lock(&xtrace_catalog_mutex);
	for (selection = xtrace_selections; selection < xtrace_selections + NR_SELECTIONS;
	     selection++)
		list_for_each_entry_safe(probe, next, &selection->probes, link)
			if (is_garbage(probe))
				unlink_probe(probe, &dead);
	mutex_unlock(&xtrace_catalog_mutex);
	free_unlinked(&dead);
}

void xtrace_probes_free(unsigned int selection)
{
	struct probe *probe, *next;
	LIST_HEAD(dead);

	mutex_lock(&xtrace_catalog_mutex);
	list_for_each_entry_safe(probe, next, &xtrace_selections[selection].probes, link)
		unlink_probe(probe, &dead);
	mutex_unlock(&xtrace_catalog_mutex);
	free_unlinked(&dead);
}

void __init xtrace_probes_init(void)
{
	unsigned int i;

	for (i = 0; i < NR_SELECTIONS; i++) {
		INIT_LIST_HEAD(&xtrace_selections[i].probes);
		INIT_LIST_HEAD(&xtrace_selections[i].rules);
	}
}
