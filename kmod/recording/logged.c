// SPDX-License-Identifier: GPL-2.0
/* The tracepoints that a recording logs. As with perf, a module stays while one of its own is. */
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/tracepoint.h>

#include "base/locks.h"
#include "log/tracepoint.h"
#include "recording/logged.h"

struct search {
	struct notifier_block notifier;
	const char *name;
	struct logged_tracepoint *logged;
};

static void match_core(struct tracepoint *tracepoint, void *data)
{
	struct search *search = data;

	if (!strcmp(tracepoint->name, search->name))
		search->logged->tracepoint = tracepoint;
}

static int match_module(struct notifier_block *notifier, unsigned long action, void *data)
{
	struct search *search = container_of(notifier, struct search, notifier);
	struct module *mod = ((struct tp_module *)data)->mod;
	struct logged_tracepoint *logged = search->logged;
	unsigned int i;

	for (i = 0; action == MODULE_STATE_COMING && i < mod->num_tracepoints; i++) {
		struct tracepoint *tracepoint = tracepoint_ptr_deref(&mod->tracepoints_ptrs[i]);

		/* One whose init function fails is freed, whoever holds it. */
		if (!logged->tracepoint && !strcmp(tracepoint->name, search->name) &&
		    mod->state == MODULE_STATE_LIVE && try_module_get(mod)) {
			logged->tracepoint = tracepoint;
			logged->module = mod;
		}
	}
	return NOTIFY_DONE;
}

/* A new notifier is told of the modules that are there already. */
static void find(struct logged_tracepoint *logged, const char *name)
{
	struct search search = { { match_module }, name, logged };

	for_each_kernel_tracepoint(match_core, &search);
	if (!logged->tracepoint && !register_tracepoint_module_notifier(&search.notifier))
		unregister_tracepoint_module_notifier(&search.notifier);
}

static void detach(struct logged_tracepoint *logged)
{
	if (logged->tracepoint)
		tracepoint_probe_unregister(logged->tracepoint, xtrace_on_tracepoint, logged);
	module_put(logged->module);
	logged->tracepoint = NULL;
	logged->module = NULL;
}

static unsigned int last_word_of(const struct xtrace_plan *plan)
{
	const struct xtrace_step *step;
	unsigned int last = 0;

	for (step = plan->steps; step < plan->steps + plan->nr_steps; step++)
		if (step->operation == XTRACE_STEP_ARGUMENT)
			last = max_t(unsigned int, last, step->operand + (step->size > sizeof(long)));
	return last;
}

/* It stays on the list even if this fails. */
static int attach(struct recording *recording, struct requested_plan *requested,
		  struct xtrace_reason *why)
{
	struct logged_tracepoint *logged;
	int err = -ENOENT;

	if (recording->nr_logged == XTRACE_MAX_TRACEPOINTS)
		return refuse(why, -E2BIG, "a recording can have %d tracepoints at most",
			      XTRACE_MAX_TRACEPOINTS);
	logged = kzalloc(sizeof(*logged), GFP_KERNEL);
	if (!logged)
		return refuse(why, -ENOMEM, "out of memory");
	list_add(&logged->link, &recording->logged);
	recording->nr_logged++;
	logged->lane = recording->lane.number;
	swap(logged->plan, requested->plan);
	logged->last_word = last_word_of(logged->plan);

	find(logged, requested->tracepoint);
	/* At sched_switch it must run first, while the ring is still the old task's. */
	if (logged->tracepoint)
		err = tracepoint_probe_register_prio(logged->tracepoint, xtrace_on_tracepoint, logged,
						     TRACEPOINT_DEFAULT_PRIO + 1);
	if (!err)
		return 0;
	logged->tracepoint = NULL;
	return refuse(why, err, "cannot probe the tracepoint %s: %pe", requested->tracepoint,
		      ERR_PTR(err));
}

int xtrace_logged_attach(struct select_request *request, struct xtrace_reason *why)
{
	struct requested_plan *requested;
	struct logged_tracepoint *logged;
	struct recording *recording;
	unsigned int before;
	int err = 0;

	lockdep_assert_held(&xtrace_mutex);
	if (list_empty(&request->plans))
		return 0;
	recording = recording_of(request->lane);
	before = recording->nr_logged;
	list_for_each_entry(requested, &request->plans, link)
		if (!err && requested->tracepoint)
			err = attach(recording, requested, why);
	list_for_each_entry(logged, &recording->logged, link)
		if (err && before++ < recording->nr_logged)
			detach(logged);
	return err;
}

void xtrace_logged_detach(struct recording *recording)
{
	struct logged_tracepoint *logged;

	lockdep_assert_held(&xtrace_mutex);
	list_for_each_entry(logged, &recording->logged, link)
		detach(logged);
}

void xtrace_logged_free(struct recording *recording)
{
	struct logged_tracepoint *logged, *next;

	lockdep_assert_not_held(&xtrace_mutex);
	if (recording->nr_logged)
		tracepoint_synchronize_unregister();
	list_for_each_entry_safe(logged, next, &recording->logged, link) {
		kfree(logged->plan);
		kfree(logged);
	}
}
