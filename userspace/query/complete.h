/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_QUERY_COMPLETE_H
#define XTRACE_QUERY_COMPLETE_H

#include "query/types.h"

/* Tells @each of the parameters or fields that could follow @start, a clause that is being typed. */
void clause_complete(const char *option, const char *start, name_fn *each, void *context);

#endif
