/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A task's latest failed calls, with their pointer arguments. An errno that one of them left in a
 * structure comes out of a later call that is given the same pointer.
 */
#ifndef XTRACE_VIEW_ERRORS_RECENT_H
#define XTRACE_VIEW_ERRORS_RECENT_H

#include "view/errors/findings.h"

#define NR_RECENT 32
#define MAX_POINTERS 6

struct pointers {
	uint64_t addresses[MAX_POINTERS];
	unsigned int count;
	bool typed; /* else they are raw registers, which may hold anything */
};

struct recent {
	struct recent_call {
		struct course course;
		struct pointers pointers;
		uint64_t serial;
		bool in_interrupt;
	} calls[NR_RECENT];
	uint64_t count; /* of all that were added */
};

void recent_add(struct recent *recent, const struct recording *recording, const struct call *call,
		const struct course *course);
/* The errno that @call may only have carried, from within the same outermost call; or NULL. */
const struct course *recent_find(const struct recent *recent, const struct recording *recording,
				 const struct call *call, int number);

#endif
