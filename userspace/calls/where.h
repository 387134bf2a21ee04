/* SPDX-License-Identifier: GPL-2.0 */
/* A reading verb's --where: conditions over what was recorded. */
#ifndef XTRACE_CALLS_WHERE_H
#define XTRACE_CALLS_WHERE_H

#include "calls/call.h"
#include "query/syntax.h"

struct where_clause {
	const struct clause *clause;
	bool *functions; /* by id: those that it names */
	bool *fitting;	 /* and those of them that have all that it needs */
};

/* Set @recording, and zero the rest. */
struct where {
	const struct recording *recording;
	struct where_clause *clauses;
	size_t count;
};

/* It takes @functions over. A mistake in @clause ends the program. */
void where_add(struct where *where, const struct clause *clause, bool *functions);
/* For calls_options.keeps. */
bool where_keeps(const void *where, const struct call *call);
void where_free(struct where *where);

#endif
