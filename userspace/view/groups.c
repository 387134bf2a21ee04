// SPDX-License-Identifier: GPL-2.0
#include "view/groups.h"

/* The keys come last, because a path or a stack can be long. */
size_t group_columns(const struct grouping *grouping, enum output_format format,
		     struct column *columns)
{
	size_t count = 0;

	if (grouping->sum)
		columns[count++] = (struct column){ "sum", "sum", COLUMN_COUNT };
	if (format == OUTPUT_JSON && grouping->nr_keys)
		columns[count++] = (struct column){ "by", NULL, COLUMN_JSON };
	for (size_t i = 0; format != OUTPUT_JSON && i < grouping->nr_keys; i++)
		columns[count++] = (struct column){ grouping->csv_keys[i], grouping->keys[i],
						    COLUMN_TEXT };
	return count;
}

void group_add_cells(const struct grouping *grouping, enum output_format format,
		     struct table *table, const struct group *group)
{
	if (grouping->sum)
		table_add_number(table, group->sum);
	if (format == OUTPUT_JSON && grouping->nr_keys)
		table_add_text(table, group->json);
	for (size_t i = 0; format != OUTPUT_JSON && i < grouping->nr_keys; i++)
		table_add_text(table, group->texts[i] ?: format == OUTPUT_TEXT ? "?" : NULL);
}
