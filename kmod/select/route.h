/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_ROUTE_H
#define XTRACE_SELECT_ROUTE_H

#include <linux/types.h>

/*
 * Brings each probe's state, and each function's route, into line with the selections. Call it
 * after patching and before restoring. Returns whether any probe now waits for a grace period.
 */
bool xtrace_routes_update(void);

/* Before and after that grace period. The second returns whether it turned any probe off. */
void xtrace_routes_expire(void);
bool xtrace_routes_close(void);

#endif
