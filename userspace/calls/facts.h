/* SPDX-License-Identifier: GPL-2.0 */
/* What --where, --by and --sum can name of a recorded call. */
#ifndef XTRACE_CALLS_FACTS_H
#define XTRACE_CALLS_FACTS_H

#include "base/nearest.h"
#include "calls/call.h"

enum fact_kind {
	FACT_NONE,
	FACT_VALUE,
	FACT_ARGUMENT,
	FACT_RESULT,
	FACT_DURATION,
	FACT_SELF,
	FACT_TASK,
	FACT_PID,
	FACT_TID,
	FACT_CPU,
	FACT_CALLER,
	FACT_STACK,
	NR_FACT_KINDS
};

struct fact_name {
	enum fact_kind kind;
	unsigned int index; /* of a value or an argument */
};

/* A value's name comes before an argument's, and that before the rest. */
struct fact_name fact_find(const struct recording *recording,
			   const struct recorded_function *function, const char *name);
/* Whether a call has it with no --args and no --value. */
bool fact_is_general(const char *name);
void fact_offer_names(const struct recorded_function *function, struct nearest *nearest);
/* NULL for a raw register. */
const struct value_type *fact_type(const struct recorded_function *function, struct fact_name name);

/* Of a call that has ended, or is foreseen. An argument that has a text gets that as its string. */
struct fact {
	struct value value;
	char *text; /* the caller's to free */
};

struct fact fact_of(const struct call *call, const struct recording *recording,
		    struct fact_name name);

#endif
