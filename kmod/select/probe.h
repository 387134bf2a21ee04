/* SPDX-License-Identifier: GPL-2.0 */
/* Makes and frees probes. */
#ifndef XTRACE_SELECT_PROBE_H
#define XTRACE_SELECT_PROBE_H

#include "sled/function.h"

/* The functions that one user wants: all of them together, or one recording. */
struct selection {
	struct list_head probes;
	struct list_head rules;
};

/* The lists change under both xtrace_mutex and xtrace_catalog_mutex. */
extern struct selection xtrace_selections[NR_SELECTIONS];

#define for_each_probe_in(probe, selection) \
	list_for_each_entry(probe, &xtrace_selections[selection].probes, link)

static inline struct function *probe_function(const struct probe *probe)
{
	return function_of(probe->tracee);
}

void xtrace_probes_init(void);
/* Finds the probe, or adds one that is NEW and not selected. */
struct probe *xtrace_probe_get(struct function *function, unsigned int selection);
void xtrace_probe_add_trigger(struct probe *probe, const struct xtrace_trigger *trigger);
/* After a change to any probe of @function. */
void xtrace_probes_changed(struct function *function);

/* Frees the NEW probes that are not selected, or whose text is gone. */
void xtrace_probes_prune(void);
/* Frees all of a selection's probes, none of which may log. */
void xtrace_probes_free(unsigned int selection);

#endif
