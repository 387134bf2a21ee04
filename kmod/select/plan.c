// SPDX-License-Identifier: GPL-2.0
/* Gives probes their plans. A plan is fixed before its recording starts, and goes with its probe. */
#include <linux/slab.h>

#include "common/plan_check.h"
#include "select/plan.h"
#include "sled/catalog.h"

int xtrace_request_add_plan(struct select_request *request, const void *plan, size_t size,
			    const char *tracepoint, struct xtrace_reason *why)
{
	struct requested_plan *requested = kzalloc(sizeof(*requested), GFP_KERNEL);
	const char *fault;

	if (requested) {
		list_add_tail(&requested->link, &request->plans);
		requested->tracepoint = tracepoint;
		requested->plan = kmemdup(plan, size, GFP_KERNEL);
	}
	if (!requested || !requested->plan)
		return refuse(why, -ENOMEM, "out of memory");
	fault = plan_fault(requested->plan, size,
			   tracepoint ? XTRACE_TRACEPOINT_WORDS : XTRACE_MAX_WORDS);
	if (!fault && tracepoint && requested->plan->callers)
		fault = "a tracepoint has no callers to log";
	return fault ? refuse(why, -EINVAL, "a plan is refused: %s", fault) : 0;
}

void xtrace_request_free_plans(struct select_request *request)
{
	struct requested_plan *requested, *next;

	list_for_each_entry_safe(requested, next, &request->plans, link) {
		kfree(requested->plan);
		kfree(requested);
	}
}

static struct probe *probe_for(const struct select_request *request, const struct xtrace_plan *plan)
{
	struct function *function = catalog_function(plan->id);

	return function ? probe_find(&function->tracee, request->lane->number) : NULL;
}

static int check_plan(const struct select_request *request, const struct xtrace_plan *plan,
		      struct xtrace_reason *why)
{
	const struct probe *probe = probe_for(request, plan);

	if (!probe || !probe->selected)
		return refuse(why, -ENOENT, "function %u of a plan has not been selected", plan->id);
	if (plan->nr_tests && (probe->tracee->never_hook || probe->tracee->logs_event))
		return refuse(why, -EOPNOTSUPP, "the return of %s cannot be hooked, as --where needs",
			      probe->tracee->names);
	if (plan->callers && arch_holds_unwinder(probe->tracee->names))
		return refuse(why, -EDEADLK, "the unwinder itself calls %s, so --stack cannot have it",
			      probe->tracee->names);
	return 0;
}

int xtrace_plans_check(const struct select_request *request, struct xtrace_reason *why)
{
	const struct requested_plan *requested;
	int err;

	lockdep_assert_held(&xtrace_mutex);
	list_for_each_entry(requested, &request->plans, link) {
		if (!request->lane || lane_state(request->lane) != XTRACE_STATE_CREATED ||
		    request->nr_choices)
			return refuse(why, -EINVAL,
				      "plans are for a recording that has yet to start, after its choices");
		if (request->lane->info.max_overhead && (requested->tracepoint || requested->plan->nr_tests))
			return refuse(why, -EOPNOTSUPP,
				      "--max-overhead cannot measure what --where or -e costs");
		err = requested->tracepoint ? 0 : check_plan(request, requested->plan, why);
		if (err)
			return err;
	}
	return 0;
}

static bool is_quick(const struct xtrace_plan *plan)
{
	const struct xtrace_step *step;

	for (step = plan->steps; step < plan->steps + plan->nr_steps; step++) {
		if (step->operation == XTRACE_STEP_ARGUMENT &&
		    (step->operand >= ARCH_ARGUMENT_REGISTERS || step->size > sizeof(long)))
			return false;
		if (!(QUICK_OPERATIONS & BIT(step->operation)) || (step->flags & XTRACE_STEP_SAVED))
			return false;
	}
	return !plan->callers && plan->nr_values <= QUICK_VALUES;
}

void xtrace_plans_take(struct select_request *request)
{
	struct requested_plan *requested;

	list_for_each_entry(requested, &request->plans, link) {
		struct probe *probe;

		if (requested->tracepoint)
			continue;
		probe = probe_for(request, requested->plan);
		/* No task is watched yet, so only a probe's own lane would read this. */
		swap(probe->plan, requested->plan);
		probe->has_condition = probe->plan->nr_tests;
		request->lane->triggers.has_conditions |= probe->has_condition;
		probe->roams |= probe->has_condition &&
				!cpumask_subset(cpu_possible_mask, request->lane->filter.cpus);
		probe->has_quick_plan = is_quick(probe->plan);
		probe->logs_since = lane_now(request->lane);
	}
}
