/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_TRACEPOINT_H
#define XTRACE_LOG_TRACEPOINT_H

#include <linux/list.h>
#include <xtrace/plan.h>

/* A tracepoint that a recording has asked for. */
struct logged_tracepoint {
	unsigned int lane;
	struct xtrace_plan *plan;
	unsigned int last_word;	/* of those that it names */

	/* The rest is not read in log/. */
	struct list_head link;
	struct tracepoint *tracepoint;
	struct module *module;
};

/* Each port passes words to a variadic function as to any other. */
void xtrace_on_tracepoint(const struct logged_tracepoint *logged, ...);

#endif
