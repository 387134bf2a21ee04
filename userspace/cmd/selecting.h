/* SPDX-License-Identifier: GPL-2.0 */
/* The options of every verb that chooses among the running kernel's functions. */
#ifndef XTRACE_CMD_SELECTING_H
#define XTRACE_CMD_SELECTING_H

#include "cmd/parser.h"
#include "symbols/selection.h"

enum {
	OPTION_LIST_FILE = OPTION_SHARED,
	OPTION_DEBUG_SOURCE,
	OPTION_WAIT,
	OPTION_AFTER_SELECTING,
};

extern const struct option_row functions_option[], selecting_options[], wait_option[];
/* What a SELECTION is. */
extern const struct option_row selection_terms[];

/* Returns whether @option was one of them. */
bool selecting_option(struct selection *selection, int option);
/* Adds the operands that are left. */
void selecting_operands(struct selection *selection, int argc, char **argv);

#endif
