/* SPDX-License-Identifier: GPL-2.0 */
/* The types whose pointers --args explains. */
#ifndef XTRACE_QUERY_KNOWN_H
#define XTRACE_QUERY_KNOWN_H

#include "query/compiler.h"

/* Logs what explains @parameter, and sets its text, if it has such a type and the plan has room. */
void known_explain(struct compiler *compiler, struct parameter *parameter);

#endif
