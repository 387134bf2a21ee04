// SPDX-License-Identifier: GPL-2.0
#include "cmd/selecting.h"

#include "symbols/source.h"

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
