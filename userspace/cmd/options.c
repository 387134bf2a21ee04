// SPDX-License-Identifier: GPL-2.0
#include "cmd/options.h"

#include <assert.h>

#include "base/memory.h"

static void append(struct option_list *list, const struct option_row *table, bool hidden)
{
	for (const struct option_row *row = table;
	     row->name || row->term || row->heading || row->rows; row++) {
		if (row->rows) {
			append(list, row->rows, hidden || row->hidden);
			continue;
		}
		assert(list->count < MAX_OPTION_ROWS);
		list->rows[list->count] = *row;
		list->rows[list->count++].hidden |= hidden;
	}
}

void options_expand(struct option_list *list, const struct option_row *table)
{
	list->count = 0;
	append(list, table, false);
}

bool option_is_short(const struct option_row *row)
{
	return row->name && row->value < OPTION_HELP;
}

char *option_term(const struct option_row *row)
{
	const char *space = option_needs_argument(row) ? " " : "";

	if (row->hidden || row->heading)
		return NULL;
	if (row->term)
		return *row->term ? xstrdup(row->term) : NULL;
	if (option_is_short(row))
		return xasprintf("-%c, --%s%s%s", row->value, row->name, space,
				 row->argument ?: "");
	return xasprintf("    --%s%s%s", row->name, space, row->argument ?: "");
}
