/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SELECT_PLAN_H
#define XTRACE_SELECT_PLAN_H

#include "base/reason.h"
#include "select/request.h"

/* Checks a plan from user space, and adds a copy to @request. @tracepoint is NULL for a function. */
int xtrace_request_add_plan(struct select_request *request, const void *plan, size_t size,
			    const char *tracepoint, struct xtrace_reason *why);
void xtrace_request_free_plans(struct select_request *request);

int xtrace_plans_check(const struct select_request *request, struct xtrace_reason *why);
/* Takes the plans of functions out of @request. */
void xtrace_plans_take(struct select_request *request);

#endif
