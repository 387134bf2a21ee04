// SPDX-License-Identifier: GPL-2.0
/* report --histogram. A bar is a run of a histogram's buckets, so its count is exact. */
#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "view/label.h"
#include "view/report/report.h"

#define USUAL_BARS 20
#define BAR_WIDTH 44
/* No bar is wider than a power of two. */
#define MOST_BARS MAX(USUAL_BARS, HISTOGRAM_OCTAVES)

struct bar {
	uint64_t from, to, calls;
};

struct bars {
	struct bar bars[MOST_BARS];
	unsigned int count;
	uint64_t tallest;
};

static void measure_bars(struct bars *bars, const struct histogram *latency)
{
	unsigned int first = histogram_bucket(latency->min), last = histogram_bucket(latency->max);
	unsigned int width = 1;

	*bars = (struct bars){};
	while (width < HISTOGRAM_STEPS && last / width - first / width >= USUAL_BARS)
		width *= 2;
	for (first -= first % width; latency->count && first <= last; first += width) {
		struct bar *bar = &bars->bars[bars->count++];

		bar->from = histogram_bucket_floor(first);
		bar->to = histogram_bucket_floor(first + width);
		for (unsigned int i = first; i < first + width; i++)
			bar->calls += histogram_bucket_count(latency, i);
		bars->tallest = MAX(bars->tallest, bar->calls);
	}
}

static void print_bar(const struct bar *bar, uint64_t tallest)
{
	printf("%8s  %8s  %11s", format_duration((int64_t)bar->from).text,
	       format_duration((int64_t)bar->to).text, format_count((int64_t)bar->calls).text);
	if (bar->calls) {
		printf("  %s", colour(COLOUR_BLUE));
		for (uint64_t i = 0; i < howmany(bar->calls * BAR_WIDTH, tallest); i++)
			putchar('#');
		fputs(colour(COLOUR_RESET), stdout);
	}
	putchar('\n');
}

static void print_text(const struct report *report, const struct profile_row *row,
		       const struct bars *bars)
{
	printf("%s%s%s: %s call%s", colour(COLOUR_BOLD),
	       function_label(report->source->recording, row->function), colour(COLOUR_RESET),
	       format_count((int64_t)row->latency.count).text, plural(row->latency.count));
	if (row->incomplete)
		printf(", and %s incomplete", format_count((int64_t)row->incomplete).text);
	report_print_source(report, row->function);
	putchar('\n');
	if (!bars->count)
		return;
	for (enum figure figure = FIGURE_MIN; figure <= FIGURE_MAX; figure++)
		printf("%s %s%s", figure_columns[figure].title,
		       format_duration((int64_t)figure_of(row, figure)).text,
		       figure < FIGURE_MAX ? ", " : "\n");
	printf("%s%8s  %8s  %11s%s\n", colour(COLOUR_BOLD), "from", "below", "calls",
	       colour(COLOUR_RESET));
	for (unsigned int i = 0; i < bars->count; i++)
		print_bar(&bars->bars[i], bars->tallest);
}

static void print_json(const struct report *report, const struct profile_row *row,
		       const struct bars *bars)
{
	json_t *object = report_function_json(report, row->function), *array = json_array();

	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		json_object_set_new(object, figure_columns[figure].key,
				    json_integer((json_int_t)figure_of(row, figure)));
	for (const struct bar *bar = bars->bars; bar < bars->bars + bars->count; bar++)
		json_array_append_new(array, json_pack("{sIsIsI}", "from_ns", (json_int_t)bar->from,
						       "below_ns", (json_int_t)bar->to, "calls",
						       (json_int_t)bar->calls));
	json_object_set_new(object, "histogram", array);
	json_write(stdout, object, 0);
}

static void add_rows(struct table *table, const struct profile_row *row, const struct bars *bars)
{
	for (const struct bar *bar = bars->bars; bar < bars->bars + bars->count; bar++) {
		table_add_text(table, row->function->name);
		table_add_text(table, row->function->module);
		table_add_number(table, (int64_t)bar->from);
		table_add_number(table, (int64_t)bar->to);
		table_add_number(table, (int64_t)bar->calls);
	}
}

void report_histograms(struct report *report, const bool *chosen)
{
	static const struct column columns[] = {
		{ "name", NULL, COLUMN_TEXT },	      { "module", NULL, COLUMN_TEXT },
		{ "from_ns", NULL, COLUMN_DURATION }, { "below_ns", NULL, COLUMN_DURATION },
		{ "calls", NULL, COLUMN_COUNT },
	};
	struct table *table = table_new(columns, ARRAY_SIZE(columns));
	size_t drawn = 0;
	struct bars bars;

	report_read(report);
	report_begin(report, "functions");
	if (report->format == OUTPUT_JSON)
		putchar('[');
	for (size_t i = 0; i < report->profile.nr_rows && drawn < report->limit; i++) {
		const struct profile_row *row = report->profile.rows[i];

		if (!chosen[row->function->id])
			continue;
		measure_bars(&bars, &row->latency);
		if (report->format == OUTPUT_CSV) {
			add_rows(table, row, &bars);
		} else if (report->format == OUTPUT_JSON) {
			fputs(drawn ? ",\n  " : "\n  ", stdout);
			print_json(report, row, &bars);
		} else {
			fputs(drawn ? "\n" : "", stdout);
			print_text(report, row, &bars);
		}
		drawn++;
	}
	if (report->format == OUTPUT_CSV)
		table_print(table, OUTPUT_CSV);
	else if (report->format == OUTPUT_JSON)
		puts("\n]");
	else if (!drawn)
		puts("There is no call of it to draw.");
	report_end(report);
	table_free(table);
}
