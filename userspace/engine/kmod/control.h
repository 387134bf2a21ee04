/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The module's netlink commands (xtrace/netlink.h). A refusal ends the program, with
 * the module's reason. A @recording of 0 stands for the global selection.
 */
#ifndef XTRACE_ENGINE_KMOD_CONTROL_H
#define XTRACE_ENGINE_KMOD_CONTROL_H

#include "engine/engine.h"

struct owner {
	uint32_t id, pid, uid, flags, state, clock, functions, dropped, triggers;
	uint64_t buffer_size, lost, fired_at;
	bool persistent, target_gone, paused;
	char name[32], fired_by[64];
};

struct module_status {
	char release[64];
	uint32_t enabled, patched_sites, hooked, stuck;
	struct owner owners[XTRACE_MAX_RECORDINGS];
	size_t nr_owners;
};

/* Only this one leaves refusals to its caller: it returns NULL, or the reason. */
const char *control_try_status(struct module_status *status);
/* It also sees that the module is of this release. */
void control_status(struct module_status *status);

typedef void control_function_fn(void *context, const struct choice *function);

void control_functions(uint32_t recording, control_function_fn *each, void *context);
struct catalog *control_catalog(void);
/* The global selection's rules. */
void control_rules(struct selection *rules);

/* Returns false if a signal came first, and then nothing has changed. */
bool control_enable(uint32_t recording, const struct engine_request *request);
/* Then, for a recording that has yet to start: its plans and tracepoints. */
void control_give_plans(uint32_t recording, const struct engine_request *request);
/* NULL disables all. */
void control_disable(const struct choices *choices);

#endif
