/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_PLAN_H
#define XTRACE_SLED_PLAN_H

#include "sled/function.h"

#define PLAN_MAX_SITES		1024	/* the system call dispatcher has an exit for each */
#define PLAN_MAX_LABELS		2048
#define PLAN_MAX_COLD_PARTS	4

/* The sites that, between them, see every way out of a function. */
struct plan {
	const struct function *function;
	unsigned int nr_cold_parts, nr_sites, nr_labels;
	const struct cold_part *cold_parts[PLAN_MAX_COLD_PARTS];
	struct site sites[PLAN_MAX_SITES];
	unsigned long labels[PLAN_MAX_LABELS];	/* where its decoded branches lead */
};

bool xtrace_plan_function(struct plan *plan, const struct function *function);

#endif
