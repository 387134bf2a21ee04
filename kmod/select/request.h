/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_REQUEST_H
#define XTRACE_SELECT_REQUEST_H

#include "log/lane.h"

/* An ENABLE or a DISABLE, as <xtrace/netlink.h> describes them. Nothing in it has been checked. */
struct select_request {
	struct lane *lane;	/* NULL for the global selection */
	struct xtrace_choice *choices;
	struct xtrace_trigger *triggers;
	unsigned int nr_choices, nr_triggers;
	struct list_head rules;
	bool all;
};

static inline unsigned int request_selection(const struct select_request *request)
{
	return request->lane ? request->lane->number : GLOBAL;
}

#endif
