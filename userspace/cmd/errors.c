// SPDX-License-Identifier: GPL-2.0
#include <xtrace/device.h>

#include "base/terminal.h"
#include "cmd/reading.h"
#include "view/errors/errors.h"

enum {
	OPTION_SWALLOWED = OPTION_VERB
};

static int run(int argc, char **argv)
{
	struct reading reading = {};
	struct errors_job job = { .options = &reading.options };
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_SWALLOWED)
			job.with_swallowed = true;
		else
			reading_option(&reading, option, optarg);
	}
	expect_no_operands(argc, argv);

	reading_open(&reading);
	if (!(reading.recording->info.flags & XTRACE_RECORD_ARGS))
		die("the recording does not hold what calls returned; record again with --args");
	if (output_format() == OUTPUT_TEXT)
		pager_start();
	job.source = reading.source;
	job.format = output_format();
	job.with_source = reading.with_source;
	errors_show(&job);
	return reading_close(&reading);
}

static const struct option_row option_table[] = {
	{ "swallowed", OPTION_SWALLOWED,
	  .help = "also show the errnos that never left the kernel" },
	INCLUDE(reading_options),
	FORMAT_OPTIONS("print for scripts"),
	{},
};

VERB(errors, .group = VERB_READ, .summary = "find the errno that a command saw, and where it began",
     .usage = "[OPTIONS]",
     .description = "Shows each errno that a call returned or delivered, the function where it "
		    "began, and the kernel's message. The one that a command failed by comes "
		    "first. The recording needs --args.",
     .options = option_table, .run = run);
