// SPDX-License-Identifier: GPL-2.0
/* Adds to a selection what a command line gives: patterns, or the text of a list. */
#include <string.h>

#include "base/message.h"
#include "symbols/selection.h"

static void add_argument(struct selection *selection, const char *patterns, enum pattern_role role)
{
	size_t first = selection->nr_patterns;
	char *error;

	/* "$(cat list)" */
	if (strpbrk(patterns, "\r\n"))
		error = selection_parse_list(selection, "the argument", patterns, strlen(patterns));
	else
		error = selection_parse(selection, patterns, &(struct pattern){ .role = role });
	for (size_t i = first; role == PATTERN_EXCLUDE && i < selection->nr_patterns; i++)
		selection->patterns[i].role = role;

	if (error)
		die_usage("%s", error);
}

void selection_add(struct selection *selection, const char *patterns)
{
	add_argument(selection, patterns, PATTERN_INCLUDE);
}

void selection_exclude(struct selection *selection, const char *patterns)
{
	add_argument(selection, patterns, PATTERN_EXCLUDE);
}
