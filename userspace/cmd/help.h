/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CMD_HELP_H
#define XTRACE_CMD_HELP_H

#include <stdio.h>

#include "cmd/verb.h"

#define HELP_SUMMARY "Traces the calls of kernel functions."

extern const char *const verb_group_titles[NR_VERB_GROUPS];

void help_overview(FILE *out);
void help_verb(const struct verb *verb);

#endif
