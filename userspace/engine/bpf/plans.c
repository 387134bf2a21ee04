// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/plans.h"

#include <bpf/bpf.h>

#include "base/hash.h"
#include "base/memory.h"
#include "common/plan.h"
#include "engine/bpf/failure.h"

struct distinct_plan {
	struct xtrace_plan plan; /* without its id */
	uint32_t number;
	UT_hash_handle hh;
};

static void add_plan(struct plans *plans, size_t key, const struct xtrace_plan *plan)
{
	struct distinct_plan wanted = { .number = plans->count }, *found;

	memcpy(&wanted.plan, plan, plan_size(plan));
	wanted.plan.id = 0;
	HASH_FIND(hh, plans->distinct, &wanted.plan, plan_size(plan), found);
	if (!found) {
		found = xmemdup(&wanted, sizeof(wanted));
		HASH_ADD(hh, plans->distinct, plan, plan_size(plan), found);
		plans->count++;
	}
	while (plans->nr_numbers <= key)
		*ARRAY_APPEND(plans->numbers, plans->nr_numbers) = 0;
	plans->numbers[key] = found->number;
}

void plans_gather(struct plans *plans, const struct engine_request *request)
{
	*plans = (struct plans){};
	for (size_t i = 0; i < request->nr_tracepoints; i++)
		add_plan(plans, i, request->tracepoints[i].plan);
	for (size_t i = 0; i < request->choices.count; i++)
		if (request->choices.items[i].plan)
			add_plan(plans, FUNCTION_PLANS + request->choices.items[i].symbol->id,
				 request->choices.items[i].plan);
}

void plans_size_maps(const struct plans *plans, struct recording_bpf *skeleton,
		     unsigned int nr_cpus)
{
	if (!plans->count)
		return;
	bpf_map__set_max_entries(skeleton->maps.plans, plans->count);
	bpf_map__set_max_entries(skeleton->maps.plan_numbers, plans->nr_numbers);
	bpf_map__set_max_entries(skeleton->maps.machines, nr_cpus * MACHINES_A_CPU);
}

void plans_store(struct plans *plans, const struct recording_bpf *skeleton)
{
	int error = 0;

	for (const struct distinct_plan *each = plans->distinct; each && !error;
	     each = each->hh.next)
		error = bpf_map_update_elem(bpf_map__fd(skeleton->maps.plans), &each->number,
					    &each->plan, BPF_ANY);
	for (uint32_t key = 0; key < plans->nr_numbers && !error; key++)
		if (plans->numbers[key])
			error = bpf_map_update_elem(bpf_map__fd(skeleton->maps.plan_numbers), &key,
						    &plans->numbers[key], BPF_ANY);
	if (error)
		bpf_die("store the plans");
	HASH_FREE_ALL(plans->distinct);
	free(plans->numbers);
}
