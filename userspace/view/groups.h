/* SPDX-License-Identifier: GPL-2.0 */
/* The columns that --by and --sum add to a table. */
#ifndef XTRACE_VIEW_GROUPS_H
#define XTRACE_VIEW_GROUPS_H

#include "base/table.h"
#include "summary/groups.h"

#define MOST_GROUP_COLUMNS (GROUPS_MAX_KEYS + 1)

/* Returns how many. */
size_t group_columns(const struct grouping *grouping, enum output_format format,
		     struct column *columns);
void group_add_cells(const struct grouping *grouping, enum output_format format,
		     struct table *table, const struct group *group);

#endif
