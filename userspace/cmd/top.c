// SPDX-License-Identifier: GPL-2.0
#include "view/top/top.h"

#include <string.h>
#include <unistd.h>

#include "base/terminal.h"
#include "calls/facts.h"
#include "cmd/recording.h"
#include "symbols/capture.h"

enum {
	OPTION_SORT = OPTION_VERB,
	OPTION_COMPENSATE,
	OPTION_NO_COMPENSATE,
	OPTION_BY,
	OPTION_SUM,
};

static enum top_column find_column(const char *name)
{
	for (enum top_column column = 0; top_column_name(column); column++)
		if (!strcasecmp(name, top_column_name(column)))
			return column;
	die_usage("--sort takes calls, self, total, p50, p99, max or name, not '%s'", name);
}

static void top_option(struct top_options *options, struct record_options *recording, int option)
{
	switch (option) {
	case 'd':
		options->interval = option_seconds("--interval", optarg);
		if (options->interval < 10 * NSEC_PER_MSEC)
			die_usage("--interval is 10ms at least");
		break;
	case 'n':
		options->iterations = option_number("--iterations", optarg, 1, UINT32_MAX);
		break;
	case 'b':
		options->batch = true;
		break;
	case OPTION_SORT:
		options->order.column = find_column(optarg);
		break;
	case OPTION_BY:
		grouping_add_keys(&options->grouping, optarg);
		break;
	case OPTION_SUM:
		options->grouping.sum = optarg;
		break;
	case OPTION_COMPENSATE:
	case OPTION_NO_COMPENSATE:
		options->compensate = option == OPTION_COMPENSATE;
		break;
	case 'o':
	case OPTION_TRIGGER:
	case OPTION_DUMP_ON_OOPS:
		die_usage(
			"top keeps no recording; -o, --trigger and --dump-on-oops need 'record' or 'start'");
	default:
		recording_option(recording, option);
	}
}

static bool needs_arguments(const struct record_options *recording, const char *name)
{
	return name && !fact_is_general(name) &&
	       !(recording->query && query_has_value(recording->query, name));
}

/* top shows arguments only as keys and sums, which ask for them by themselves. */
static void choose_arguments(struct record_options *recording, const struct grouping *grouping)
{
	bool needed = needs_arguments(recording, grouping->sum);

	for (size_t i = 0; i < grouping->nr_keys; i++)
		needed |= needs_arguments(recording, grouping->keys[i]);
	if (recording->flags & XTRACE_RECORD_ARGS && !grouping_is_wanted(grouping))
		die_usage("top keeps no recording, and shows arguments only with --by or --sum");
	if (needed && !(recording->flags & XTRACE_RECORD_ARGS))
		recording_want_arguments(recording, ALL_ARGUMENTS);
}

static int run(int argc, char **argv)
{
	struct top_options options = { .interval = NSEC_PER_SEC,
				       .order.column = TOP_SELF,
				       .compensate = true };
	struct record_options recording = {};
	int option, status;

	while ((option = next_option(argc, argv)) != -1)
		top_option(&options, &recording, option);
	recording_operands(&recording, argc, argv);
	choose_arguments(&recording, &options.grouping);
	options.format = output_format();
	options.batch |= options.format != OUTPUT_TEXT || !output_is_terminal() ||
			 !isatty(STDIN_FILENO);
	status = top_run(&recording, &options);
	grouping_free(&options.grouping);
	recording_options_free(&recording);
	return status;
}

static const struct option_row option_table[] = {
	INCLUDE(recording_options),
	INCLUDE(running_options),
	INCLUDE_HIDDEN(saving_options),
	INCLUDE_HIDDEN(output_option),
	INCLUDE_HIDDEN(oops_option),
	HEADING("The table"),
	{ "interval", 'd', "TIME", "between tables; default 1s" },
	{ "iterations", 'n', "N", "stop after N tables" },
	{ "sort", OPTION_SORT, "COLUMN", "calls, self (default), total, p50, p99, max or name",
	  "calls self total p50 p99 max name" },
	{ "by", OPTION_BY, "KEY,...",
	  "a row for each argument, value, result, task, pid, cpu, caller or stack",
	  GROUPING_CHOICES, .repeats = true },
	{ "sum", OPTION_SUM, "VALUE", "add up this argument or value, or the result" },
	{ "no-compensate", OPTION_NO_COMPENSATE, NULL,
	  "give the clock's times, with the tracer's own cost in them" },
	{ "compensate", OPTION_COMPENSATE, .hidden = true },
	{ "batch", 'b', NULL, "print one table after another, as it does without a terminal" },
	FORMAT_OPTIONS("the same for programs; JSON is a line for each interval"),
	{},
};

VERB(top, .group = VERB_RECORD, .summary = "Watch calls a second and latencies, live",
     .usage = "[OPTIONS] [-- COMMAND]",
     .description = "Shows the calls that ended in the last interval: how many, their self and "
		    "total time in each second, and their latencies. The keys c, s, t, 5, 9, m "
		    "and n sort by a column; r reverses, space pauses, q quits.",
     .options = option_table, .takes_command = true, .run = run);
