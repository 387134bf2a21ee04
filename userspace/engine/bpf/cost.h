/* SPDX-License-Identifier: GPL-2.0 */
/* What a hook adds to a call, on this machine. */
#ifndef XTRACE_ENGINE_BPF_COST_H
#define XTRACE_ENGINE_BPF_COST_H

#include "engine/bpf/hooks.h"

/* In picoseconds. Both are 0 if it is not known. */
struct hook_cost {
	uint64_t call;
	uint64_t inner; /* the part that falls between the call's own two times */
};

struct hook_costs {
	const struct symbol *dummy; /* or NULL */
	struct hook_cost trampoline, kprobe;
	bool *kprobed; /* by id; the caller frees it */

	/* Private. */
	uint64_t bare_ns;
};

/* Before any function is hooked, and after all are. Each leaves the rings empty. */
void cost_measure_before(struct hook_costs *costs, const struct hooks *hooks, bool captures,
			 enum hooking hooking);
void cost_measure_after(struct hook_costs *costs, const struct hooks *hooks);

#endif
