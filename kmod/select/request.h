/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_REQUEST_H
#define XTRACE_SELECT_REQUEST_H

#include "log/lane.h"

struct requested_plan {
	struct list_head link;
	struct xtrace_plan *plan;	/* NULL once it has been taken */
	const char *tracepoint;		/* or NULL; it lies in the message */
};

/* An ENABLE or a DISABLE, as <xtrace/netlink.h> describes them. Nothing in it has been checked. */
struct select_request {
	struct lane *lane;	/* NULL for the global selection */
	struct xtrace_choice *choices;
	struct xtrace_trigger *triggers;
	unsigned int nr_choices, nr_triggers;
	struct list_head rules, plans;
	bool all;
};

static inline unsigned int request_selection(const struct select_request *request)
{
	return request->lane ? request->lane->number : GLOBAL;
}

#endif
