// SPDX-License-Identifier: GPL-2.0
#include "cmd/selecting.h"

#include "symbols/source.h"

const struct option_row functions_option[] = {
	{ "functions", 'f', "SELECTION", "these instead: names, globs, MODULE:GLOB ('list --help')",
	  .repeats = true },
	{},
};

const struct option_row selecting_options[] = {
	{ "list", OPTION_LIST_FILE, "FILE",
	  "patterns from a file, or a list for Clang; - is standard input", .repeats = true },
	{ "exclude", 'x', "PATTERN", "leave these out, whatever else selects them",
	  .repeats = true },
	{ "source", OPTION_DEBUG_SOURCE, "[=PATH]",
	  "use the debug information that is installed, or that of this vmlinux, .ko or directory, "
	  "for source lines and src: entries",
	  .repeats = true },
	{},
};

const struct option_row wait_option[] = {
	{ "wait", OPTION_WAIT, NULL,
	  "wait for a module that a pattern names, even if it is not installed" },
	{},
};

const struct option_row selection_terms[] = {
	HEADING("A SELECTION is any mix of"),
	TERM("vfs_read,vfs_write", "every function of that name: aliases, statics and clones"),
	TERM("'ext4_*'", "a glob"),
	TERM("'xfs:*'", "only in that module, now or once it loads; vmlinux: is the core"),
	{},
};

bool selecting_option(struct selection *selection, int option)
{
	switch (option) {
	case 'f':
		selection_add(selection, optarg);
		return true;
	case 'x':
		selection_exclude(selection, optarg);
		return true;
	case OPTION_LIST_FILE:
		selection_add_list(selection, optarg);
		return true;
	case OPTION_WAIT:
		selection->waits = true;
		return true;
	case OPTION_DEBUG_SOURCE:
		if (optarg)
			source_add_path(optarg);
		return true;
	default:
		return false;
	}
}

void selecting_operands(struct selection *selection, int argc, char **argv)
{
	for (; optind < argc; optind++)
		selection_add(selection, argv[optind]);
}
