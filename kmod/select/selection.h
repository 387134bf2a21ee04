/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_SELECTION_H
#define XTRACE_SELECT_SELECTION_H

#include "select/request.h"

struct selection_totals {
	u32 selected;		/* and still loaded */
	u32 logging;
	u32 dropped;
};

int xtrace_selection_enable(struct select_request *request, struct xtrace_reason *why);
int xtrace_selection_disable(struct select_request *request, struct xtrace_reason *why);
struct selection_totals xtrace_selection_count(unsigned int selection);

/* These return the ticket of select/settle.h for what is left to do, or 0. */
u64 xtrace_selection_clear(unsigned int selection);
/* Turns off and restores what is no longer wanted. */
u64 xtrace_selections_shrink(void);

#endif
