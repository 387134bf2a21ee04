// SPDX-License-Identifier: GPL-2.0
#include <xtrace/device.h>

#include "base/terminal.h"
#include "cmd/reading.h"
#include "view/errors.h"

static int run(int argc, char **argv)
{
	struct reading reading = {};
	int option;

	while ((option = next_option(argc, argv)) != -1)
		reading_option(&reading, option, optarg);
	expect_no_operands(argc, argv);

	reading_open(&reading);
	if (!(reading.recording->info.flags & XTRACE_RECORD_ARGS))
		die("the recording does not hold what calls returned; record again with --args");
	if (output_format() == OUTPUT_TEXT)
		pager_start();
	errors_show(reading.source, &reading.options, output_format(), reading.with_source);
	return reading_close(&reading);
}

static const struct option_row option_table[] = {
	INCLUDE(reading_options),
	FORMAT_OPTIONS("print for scripts"),
	{},
};

VERB(errors, .group = VERB_READ, .summary = "find where each returned errno began",
     .usage = "[OPTIONS]",
     .description = "For each errno that an outermost call returned, shows the innermost "
		    "function that it came from, and its way out. The recording needs --args.",
     .options = option_table, .run = run);
