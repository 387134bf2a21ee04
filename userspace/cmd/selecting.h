/* SPDX-License-Identifier: GPL-2.0 */
/* The options of every verb that chooses among the running kernel's functions. */
#ifndef XTRACE_CMD_SELECTING_H
#define XTRACE_CMD_SELECTING_H

#include "cmd/verb.h"
#include "symbols/selection.h"

enum {
	OPTION_LIST_FILE = OPTION_SHARED,
	OPTION_DEBUG_SOURCE,
	OPTION_WAIT,
	OPTION_AFTER_SELECTING,
};

/* clang-format off */
#define SELECTING_OPTIONS \
	{ "functions", required_argument, NULL, 'f' }, \
	{ "exclude", required_argument, NULL, 'x' }, \
	{ "list", required_argument, NULL, OPTION_LIST_FILE }, \
	{ "source", optional_argument, NULL, OPTION_DEBUG_SOURCE }

#define WAIT_OPTION { "wait", no_argument, NULL, OPTION_WAIT }
#define WAIT_HELP \
	"      --wait              wait for a module that a pattern names, even if it is not installed\n"

#define SELECTING_HELP \
	"      --list FILE         patterns from a file, or a list for Clang; - is standard input\n" \
	"  -x, --exclude PATTERN   leave these out, whatever else selects them\n" \
	"      --source[=PATH]     use the debug information that is installed, or that of this\n" \
	"                          vmlinux, .ko or directory, for source lines and src: entries\n"

#define SELECTION_HELP \
	"A SELECTION is any mix of:\n" \
	"  vfs_read,vfs_write      every function of that name: aliases, statics and clones\n" \
	"  'ext4_*'                a glob\n" \
	"  'xfs:*'                 only in that module, now or once it loads; vmlinux: is the core\n"
/* clang-format on */

/* Returns whether @option was one of them. */
bool selecting_option(struct selection *selection, int option);
/* Adds the operands that are left. */
void selecting_operands(struct selection *selection, int argc, char **argv);

#endif
