/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_SELECTION_H
#define XTRACE_RECORDING_SELECTION_H

#include "recording/recording.h"

/* A request, as netlink.h describes it. Nothing in it has been checked. */
struct request {
	struct recording *recording;	/* NULL for the global selection */
	struct xtrace_choice *choices;
	struct xtrace_trigger *triggers;
	unsigned int nr_choices, nr_triggers;
	struct list_head rules;
	bool all;
};

/* All under xtrace_mutex. */
int selection_enable(struct request *request, struct xtrace_reason *why);
int selection_disable(struct request *request, struct xtrace_reason *why);
u64 selection_clear(unsigned int selection);
void selection_forget(unsigned int lane);
u64 selections_shrink(void);

#endif
