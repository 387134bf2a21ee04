// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/memory.h"
#include "view/groups.h"
#include "view/label.h"
#include "view/report/report.h"

const struct column figure_columns[NR_FIGURES] = {
	[FIGURE_CALLS] = { "calls", "calls", COLUMN_COUNT },
	[FIGURE_INCOMPLETE] = { "incomplete", "incomplete", COLUMN_COUNT },
	[FIGURE_TOTAL] = { "total_ns", "total", COLUMN_DURATION },
	[FIGURE_SELF] = { "self_ns", "self", COLUMN_DURATION },
	[FIGURE_MIN] = { "min_ns", "min", COLUMN_DURATION },
	[FIGURE_P50] = { "p50_ns", "p50", COLUMN_DURATION },
	[FIGURE_P90] = { "p90_ns", "p90", COLUMN_DURATION },
	[FIGURE_P99] = { "p99_ns", "p99", COLUMN_DURATION },
	[FIGURE_MAX] = { "max_ns", "max", COLUMN_DURATION },
	[FIGURE_SLEEPING] = { "sleeping_ns", "sleeping", COLUMN_DURATION },
	[FIGURE_RUNNABLE] = { "runnable_ns", "runnable", COLUMN_DURATION },
	[FIGURE_INTERRUPT] = { "interrupt_ns", "interrupt", COLUMN_DURATION },
	[FIGURE_UNKNOWN] = { "unknown_ns", "unknown", COLUMN_DURATION },
};

uint64_t figure_of(const struct profile_row *row, enum figure figure)
{
	switch (figure) {
	case FIGURE_CALLS:
		return row->latency.count;
	case FIGURE_INCOMPLETE:
		return row->incomplete;
	case FIGURE_TOTAL:
		return split_sum(&row->total);
	case FIGURE_SELF:
		return row->self;
	case FIGURE_MIN:
		return row->latency.min;
	case FIGURE_P50:
		return histogram_percentile(&row->latency, 50);
	case FIGURE_P90:
		return histogram_percentile(&row->latency, 90);
	case FIGURE_P99:
		return histogram_percentile(&row->latency, 99);
	case FIGURE_MAX:
		return row->latency.max;
	case FIGURE_SLEEPING:
		return row->total.ns[STATE_SLEEPING];
	case FIGURE_RUNNABLE:
		return row->total.ns[STATE_RUNNABLE];
	case FIGURE_INTERRUPT:
		return row->total.ns[STATE_INTERRUPT];
	case FIGURE_UNKNOWN:
		return row->total.ns[STATE_UNKNOWN];
	case SORT_BY_SUM:
		return (uint64_t)group_of(row)->sum + INT64_MAX + 1;
	default:
		return 0;
	}
}

struct ranked {
	uint64_t figure;
	struct profile_row *row;
	const char *key;
};

static int largest_first(const void *first, const void *second)
{
	const struct ranked *a = first, *b = second;
	const struct recorded_function *one = a->row->function, *other = b->row->function;
	int order;

	if (a->figure != b->figure)
		return a->figure > b->figure ? -1 : 1;
	order = strcmp(one->name, other->name);
	return order ?: (int)one->id - (int)other->id ?: strverscmp(a->key, b->key);
}

static void sort_rows(struct report *report)
{
	struct profile *profile = &report->profile;
	struct ranked *ranks = xcalloc(profile->nr_rows + 1, sizeof(*ranks));

	for (size_t i = 0; i < profile->nr_rows; i++)
		ranks[i] = (struct ranked){
			figure_of(profile->rows[i], report->sort), profile->rows[i],
			report->groups.by_key ? group_of(profile->rows[i])->json : ""
		};
	qsort(ranks, profile->nr_rows, sizeof(*ranks), largest_first);
	for (size_t i = 0; i < profile->nr_rows; i++)
		profile->rows[i] = ranks[i].row;
	free(ranks);
}

static uint64_t count_functions(const struct report *report)
{
	bool *seen = xcalloc(report->source->recording->nr_ids + 1, sizeof(*seen));
	uint64_t count = 0;

	for (size_t i = 0; i < report->profile.nr_rows; i++) {
		count += !seen[report->profile.rows[i]->function->id];
		seen[report->profile.rows[i]->function->id] = true;
	}
	free(seen);
	return count;
}

void report_read(struct report *report)
{
	report->groups = (struct groups){ &report->grouping, report->source->recording,
					  &report->profile };
	if (grouping_is_wanted(&report->grouping))
		groups_read(&report->groups, report->source, report->options);
	else
		calls_read(report->source, report->options, &profile_ops, &report->profile);
	sort_rows(report);
	report->functions = count_functions(report);
	for (size_t i = 0; i < report->profile.nr_rows; i++)
		report->calls += report->profile.rows[i]->latency.count;
}

/* People are spared the columns that would hold nothing but zeros. */
static bool is_idle_column(const struct report *report, size_t nr_rows, enum figure figure)
{
	if (figure != FIGURE_INCOMPLETE && figure < FIGURE_SLEEPING)
		return false;
	for (size_t i = 0; i < nr_rows; i++)
		if (figure_of(report->profile.rows[i], figure))
			return false;
	return true;
}

static enum figure count_figures(const struct report *report, size_t nr_rows)
{
	return is_idle_column(report, nr_rows, FIGURE_UNKNOWN) ? FIGURE_UNKNOWN : NR_FIGURES;
}

#define MOST_COLUMNS (NR_FIGURES + 5 + MOST_GROUP_COLUMNS)

static size_t choose_columns(const struct report *report, size_t nr_rows, struct column *columns)
{
	size_t count = 0;

	columns[count++] = (struct column){ "name", "function", COLUMN_TEXT };
	columns[count++] = (struct column){ "module", NULL, COLUMN_TEXT };
	for (enum figure figure = 0; figure < count_figures(report, nr_rows); figure++, count++) {
		columns[count] = figure_columns[figure];
		if (is_idle_column(report, nr_rows, figure))
			columns[count].title = NULL;
	}
	columns[count++] = (struct column){ "offset", NULL, COLUMN_NUMBER };
	if (report->with_source) {
		columns[count++] = (struct column){ "file", "source", COLUMN_TEXT };
		columns[count++] = (struct column){ "line", NULL, COLUMN_NUMBER };
	}
	return count + group_columns(&report->grouping, report->format, columns + count);
}

static void add_source(const struct report *report, struct table *table,
		       const struct recorded_function *function)
{
	char *place;

	if (!function->file) {
		table_add_null(table);
		table_add_null(table);
		return;
	}
	place = xasprintf("%s:%u", function->file, function->line);
	table_add_text(table, report->format == OUTPUT_TEXT ? place : function->file);
	table_add_number(table, function->line);
	free(place);
}

static void add_row(const struct report *report, struct table *table, const struct profile_row *row,
		    enum figure nr_figures)
{
	const struct recorded_function *function = row->function;
	bool for_people = report->format == OUTPUT_TEXT;

	table_add_text(table, for_people ? function_label(report->source->recording, function) :
					   function->name);
	table_add_text(table, function->module);
	for (enum figure figure = 0; figure < nr_figures; figure++) {
		uint64_t value = figure_of(row, figure);
		bool measured = figure == FIGURE_CALLS ||
				(row->latency.count && figure >= FIGURE_TOTAL &&
				 figure <= FIGURE_MAX);

		if (for_people && !value && !measured)
			table_add_null(table);
		else
			table_add_number(table, (int64_t)value);
	}
	table_add_number(table, function->offset);
	if (report->with_source)
		add_source(report, table, function);
	group_add_cells(&report->grouping, report->format, table, group_of(row));
}

void report_functions(struct report *report)
{
	struct column columns[MOST_COLUMNS];
	struct table *table;
	enum figure nr_figures;
	size_t nr_rows;

	report_read(report);
	nr_rows = MIN(report->profile.nr_rows, report->limit);
	nr_figures = count_figures(report, nr_rows);
	table = table_new(columns, choose_columns(report, nr_rows, columns));
	for (size_t i = 0; i < nr_rows; i++)
		add_row(report, table, report->profile.rows[i], nr_figures);

	report_begin(report, "functions");
	table_print(table, report->format);
	report_end(report);
	table_free(table);
}
