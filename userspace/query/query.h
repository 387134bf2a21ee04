/* SPDX-License-Identifier: GPL-2.0 */
/* --value, --where, --stack and -e: from the options to a plan for each function and tracepoint. */
#ifndef XTRACE_QUERY_QUERY_H
#define XTRACE_QUERY_QUERY_H

#include <xtrace/device.h>

#include "query/compiler.h"
#include "symbols/selection.h"

/* An option, and the functions that it names. */
struct demand {
	char *stack;	       /* the argument of --stack; or else */
	struct clause *clause; /* that of --value or --where */
	struct choices named;  /* after query_resolve() */
};

/* Zeroed, it asks for nothing. */
struct query {
	struct demand *demands;
	size_t nr_demands;
	char **tracepoints; /* patterns; after query_find_tracepoints(), SYSTEM:NAME of each */
	size_t nr_tracepoints;
	unsigned int arguments; /* N of --args=N, or 0 */
};

/* What the words that a plan logs mean. */
struct plan_values {
	struct parameter named[XTRACE_MAX_VALUES];
	unsigned int nr_named, nr_words;
};

/* @option is one of the four. A mistake ends the program. */
void query_add(struct query *query, const char *option, const char *argument);
void query_free(struct query *query);
bool query_has_stacks(const struct query *query);
bool query_has_value(const struct query *query, const char *name);

/* Returns false, having said why, if some function is not there. @catalog must outlive the query. */
bool query_resolve(struct query *query, struct catalog *catalog);
void query_find_tracepoints(struct query *query);
/* Whether it may need a plan. */
bool query_concerns(const struct query *query, const struct symbol *function);

/*
 * These return a plan that is only as long as its steps, for the caller to free; the first NULL if
 * the function needs none. They set the texts of @prototype, which is whole, or NULL. A mistake
 * ends the program.
 */
struct xtrace_plan *query_plan(const struct query *query, const struct symbol *function,
			       struct prototype *prototype, struct plan_values *values);
/* The caller frees *@prototype too. Its words are those that the plan logs. */
struct xtrace_plan *query_plan_tracepoint(const struct query *query, uint32_t number,
					  struct catalog *catalog, struct prototype **prototype);

/* For a flight recorder, whose snapshots another process takes. */
void query_save(const struct query *query, struct xtrace_note *note);
/* Returns false if it is not a note of xtracectl's. */
bool query_load(struct query *query, const struct xtrace_note *note);

#endif
