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

struct recent_call {
	struct course course;
	uint64_t identity; /* of the errno, whichever call has it: the serial of its origin */
	uint64_t serial;
	struct pointers pointers;
	struct finding *swallowed; /* where it has been counted as that since, or NULL */
	bool in_interrupt;
};

struct recent {
	struct recent_call calls[NR_RECENT];
	uint64_t count; /* of all that were added */
};

void recent_add(struct recent *recent, const struct recording *recording, const struct call *call,
		const struct course *course, uint64_t identity);
/* The last call that had this errno; NULL if it has been forgotten. */
struct recent_call *recent_holder(struct recent *recent, uint64_t identity);
/* The call, within the same outermost one, whose errno @call may only have carried; or NULL. */
const struct recent_call *recent_find(struct recent *recent, const struct recording *recording,
				      const struct call *call, int number);

#endif
