// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "base/terminal.h"
#include "cmd/reading.h"
#include "view/report/report.h"

#define SORT_KEYS \
	"total, self, calls, incomplete, min, p50, p90, p99, max, sleeping, runnable, interrupt, sum or name"

/* What a person can read through. A script gets all. */
#define DEFAULT_PATHS 400

enum {
	OPTION_TREE = OPTION_VERB,
	OPTION_HISTOGRAM,
	OPTION_PATHS,
	OPTION_BY,
	OPTION_SUM,
};

static enum figure parse_sort(const char *key)
{
	for (enum figure figure = 0; figure < NR_FIGURES; figure++)
		if (!strcasecmp(key, figure_columns[figure].title) ||
		    !strcasecmp(key, figure_columns[figure].key))
			return figure;
	if (!strcasecmp(key, "sum"))
		return SORT_BY_SUM;
	if (strcasecmp(key, "name") && strcasecmp(key, "function"))
		die_usage("--sort takes " SORT_KEYS ", not '%s'", key);
	return SORT_BY_NAME;
}

static int run(int argc, char **argv)
{
	struct report report = { .sort = FIGURE_TOTAL, .limit = SIZE_MAX };
	struct reading reading = SUMMING_READING;
	const char *histogram = NULL, *paths = NULL;
	bool tree = false, *chosen;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_TREE)
			tree = true;
		else if (option == OPTION_HISTOGRAM)
			histogram = optarg;
		else if (option == OPTION_PATHS)
			paths = optarg;
		else if (option == OPTION_BY)
			grouping_add_keys(&report.grouping, optarg);
		else if (option == OPTION_SUM)
			report.grouping.sum = optarg;
		else if (option == 's')
			report.sort = parse_sort(optarg);
		else if (option == 'n')
			report.limit = option_number("--limit", optarg, 1, UINT32_MAX);
		else
			reading_option(&reading, option, optarg);
	}
	reading_expect_no_operands(argc, argv);
	if (tree && histogram)
		die_usage("--tree and --histogram exclude each other");
	if ((tree || histogram) && grouping_is_wanted(&report.grouping))
		die_usage("--by and --sum are for the table of functions");
	if (report.sort == SORT_BY_SUM && !report.grouping.sum)
		die_usage("--sort sum needs --sum");
	if (tree && report.sort != FIGURE_TOTAL)
		die_usage("--tree is always sorted by total");
	if (paths && !tree)
		die_usage("--paths is for --tree");
	if (paths)
		report.most_paths = option_number("--paths", paths, 0, UINT32_MAX);
	else if (output_format() == OUTPUT_TEXT)
		report.most_paths = DEFAULT_PATHS;

	reading_open(&reading);
	grouping_check(&report.grouping, reading.recording);
	chosen = histogram ? reading_resolve(&reading, histogram) : NULL;
	report.source = reading.source;
	report.options = &reading.options;
	report.with_source = reading.with_source;
	report.format = output_format();
	if (report.format == OUTPUT_TEXT)
		pager_start();
	if (tree)
		report_tree(&report);
	else if (chosen)
		report_histograms(&report, chosen);
	else
		report_functions(&report);
	grouping_free(&report.grouping);
	free(chosen);
	return reading_close(&reading);
}

static const struct option_row option_table[] = {
	{ "tree", OPTION_TREE, NULL, "merge calls by their path instead" },
	{ "paths", OPTION_PATHS, "N",
	  "of those, the N heaviest (default 400, for scripts all; 0: all)" },
	{ "histogram", OPTION_HISTOGRAM, "NAME", "draw this function's latencies" },
	{ "by", OPTION_BY, "KEY,...",
	  "a row for each argument, value, result, task, pid, cpu, caller or stack",
	  GROUPING_CHOICES, .repeats = true },
	{ "sum", OPTION_SUM, "VALUE", "add up this argument or value, or the result" },
	{ "sort", 's', "KEY", SORT_KEYS " (default: total)",
	  "total self calls incomplete min p50 p90 p99 max sleeping runnable interrupt sum name" },
	{ "limit", 'n', "N", "only the first N rows; in a tree, below each call" },
	INCLUDE(reading_options),
	FORMAT_OPTIONS("print for scripts"),
	{},
};

VERB(report, .group = VERB_READ, .summary = "show each function's calls and latencies",
     .usage = "[--by KEY | --tree | --histogram NAME] [OPTIONS]",
     .description = "Shows a row for each function: its calls, their total and self time, their "
		    "percentiles, and how much of the total was spent sleeping, runnable and "
		    "in interrupts. A call whose entry or exit was not seen is incomplete, and "
		    "enters no time.",
     .options = option_table, .run = run);
