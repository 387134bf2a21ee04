// SPDX-License-Identifier: GPL-2.0
#include "view/top/sample.h"

#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "base/text.h"
#include "base/wide.h"
#include "view/groups.h"

static const struct column columns[] = {
	[TOP_CALLS] = { "calls_per_second", "CALLS/s", COLUMN_COUNT },
	[TOP_SELF] = { "self_ns_per_second", "SELF/s", COLUMN_DURATION },
	[TOP_TOTAL] = { "total_ns_per_second", "TOTAL/s", COLUMN_DURATION },
	[TOP_P50] = { "p50_ns", "P50", COLUMN_DURATION },
	[TOP_P99] = { "p99_ns", "P99", COLUMN_DURATION },
	[TOP_MAX] = { "max_ns", "MAX", COLUMN_DURATION },
	[TOP_NAME] = { "name", "FUNCTION", COLUMN_TEXT },
	{ "module", "MODULE", COLUMN_TEXT },
	{ "calls", NULL, COLUMN_COUNT },
	{ "start_ns", NULL, COLUMN_DURATION },
};

const char *top_column_name(enum top_column column)
{
	static const char *const names[] = {
		"calls", "self", "total", "p50", "p99", "max", "name"
	};

	return column < ARRAY_SIZE(names) ? names[column] : NULL;
}

const char *top_column_title(enum top_column column)
{
	return columns[column].title;
}

static uint64_t per_second(uint64_t amount, uint64_t interval)
{
	return multiply_divide(amount, NSEC_PER_SEC, interval / 2, interval ?: 1);
}

void top_sample_free(struct top_sample *sample)
{
	for (size_t i = 0; i < sample->nr_rows; i++)
		group_free_copy(sample->rows[i].group);
	free(sample->rows);
	sample->nr_rows = 0;
}

void top_sample_take(struct top_sample *sample, const struct profile *profile, uint64_t interval)
{
	uint64_t calls = 0;

	top_sample_free(sample);
	sample->rows = xcalloc(profile->nr_rows + 1, sizeof(*sample->rows));
	sample->interval = interval;
	for (size_t i = 0; i < profile->nr_rows; i++) {
		const struct profile_row *row = profile->rows[i];

		if (!row->latency.count)
			continue;
		calls += row->latency.count;
		sample->rows[sample->nr_rows++] = (struct top_row){
			.function = row->function,
			.calls = row->latency.count,
			.group = grouping_is_wanted(sample->grouping) ? group_copy(group_of(row)) : NULL,
			.values = {
				[TOP_CALLS] = per_second(row->latency.count, interval),
				[TOP_SELF] = per_second(row->self, interval),
				[TOP_TOTAL] = per_second(split_sum(&row->total), interval),
				[TOP_P50] = histogram_percentile(&row->latency, 50),
				[TOP_P99] = histogram_percentile(&row->latency, 99),
				[TOP_MAX] = row->latency.max,
			},
		};
	}
	sample->calls_per_second = per_second(calls, interval);
}

static int compare_rows(const void *a, const void *b, void *context)
{
	const struct top_row *left = a, *right = b;
	const struct top_order *order = context;
	int result = strcmp(left->function->name, right->function->name);

	if (order->column != TOP_NAME &&
	    left->values[order->column] != right->values[order->column])
		result = left->values[order->column] > right->values[order->column] ? -1 : 1;
	return order->reversed ? -result : result;
}

void top_sample_sort(struct top_sample *sample, struct top_order order)
{
	if (sample->rows)
		qsort_r(sample->rows, sample->nr_rows, sizeof(*sample->rows), compare_rows, &order);
}

void top_sample_print(const struct top_sample *sample, enum output_format format)
{
	struct column all[ARRAY_SIZE(columns) + MOST_GROUP_COLUMNS];
	size_t more = group_columns(sample->grouping, format,
				    mempcpy(all, columns, sizeof(columns)));
	struct table *table = table_new(all, ARRAY_SIZE(columns) + more);

	for (const struct top_row *row = sample->rows; row < sample->rows + sample->nr_rows;
	     row++) {
		for (size_t i = 0; i < ARRAY_SIZE(row->values); i++)
			table_add_number(table, (int64_t)row->values[i]);
		table_add_text(table, row->function->name);
		table_add_text(table, row->function->module);
		table_add_number(table, (int64_t)row->calls);
		table_add_number(table, (int64_t)sample->start);
		group_add_cells(sample->grouping, format, table, row->group);
	}
	if (format == OUTPUT_JSON) {
		json_t *line = json_pack("{sI sI so}", "interval_ns", (json_int_t)sample->interval,
					 "lost_events", (json_int_t)sample->recording->lost,
					 "functions", table_json(table));

		json_write(stdout, line, 0);
	} else if (format == OUTPUT_CSV && sample->start) {
		table_print_csv_rows(table);
	} else {
		table_print(table, format);
	}
	if (format != OUTPUT_CSV)
		putchar('\n');
	fflush(stdout);
	table_free(table);
}
