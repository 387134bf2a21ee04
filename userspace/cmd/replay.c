// SPDX-License-Identifier: GPL-2.0
#include "view/replay/replay.h"

#include "base/terminal.h"
#include "cmd/reading.h"

#define OPTION_PAUSES OPTION_VERB

static int run(int argc, char **argv)
{
	struct reading reading = {};
	struct replay replay = {};
	int option;

	while ((option = next_option(argc, argv)) != -1)
		if (!reading_option(&reading, option, optarg))
			replay.with_pauses = true;
	reading_expect_no_operands(argc, argv);

	reading_open(&reading);
	replay.source = reading.source;
	replay.options = &reading.options;
	replay.with_source = reading.with_source;
	replay.format = output_format();
	if (replay.format == OUTPUT_TEXT) {
		pager_start();
		replay_text(&replay);
	} else {
		replay_data(&replay);
	}
	return reading_close(&reading);
}

static const struct option_row option_table[] = {
	INCLUDE(reading_options),
	FORMAT_OPTIONS("print for scripts, one call a line"),
	{ "pauses", OPTION_PAUSES, NULL,
	  "with those, a line for each sleep, wait and interrupt too" },
	{},
};

VERB(replay, .group = VERB_READ, .summary = "show the calls one by one, in the order of time",
     .usage = "[OPTIONS]",
     .description = "Shows each call where it begins, indented, with its duration and, if they "
		    "were recorded, its arguments and result; and where it slept or was "
		    "interrupted.",
     .options = option_table, .run = run);
