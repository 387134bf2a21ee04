/* SPDX-License-Identifier: GPL-2.0 */
/* Puts a request's plans into the maps of kernel/plan.h. Most functions share theirs with others. */
#ifndef XTRACE_ENGINE_BPF_PLANS_H
#define XTRACE_ENGINE_BPF_PLANS_H

#include "engine/bpf/programs.h"

struct plans {
	struct distinct_plan *distinct;
	uint32_t count;
	uint32_t *numbers; /* as in the map plan_numbers */
	size_t nr_numbers;
};

void plans_gather(struct plans *plans, const struct engine_request *request);
/* Before the programs load, and after. The second frees what @plans holds. */
void plans_size_maps(const struct plans *plans, struct recording_bpf *skeleton,
		     unsigned int nr_cpus);
void plans_store(struct plans *plans, const struct recording_bpf *skeleton);

#endif
