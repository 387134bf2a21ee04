// SPDX-License-Identifier: GPL-2.0
#include "base/terminal.h"
#include "cmd/reading.h"
#include "view/diff/diff.h"

static int run(int argc, char **argv)
{
	struct reading old = SUMMING_READING, new;
	struct diff diff;
	int option, status;

	while ((option = next_option(argc, argv)) != -1)
		reading_option(&old, option, optarg);
	if (argc - optind != 2)
		die_usage("name two recordings, the old one and then the new one");
	new = old;
	old.path = argv[optind];
	new.path = argv[optind + 1];

	reading_open_pair(&old, &new);
	diff_read(&diff, (struct source *[]){ old.source, new.source },
		  (const struct calls_options *[]){ &old.options, &new.options });
	if (output_format() == OUTPUT_TEXT)
		pager_start();
	diff_print(&diff, output_format(), new.with_source);
	diff_clear(&diff);
	status = reading_close(&old);
	return reading_close(&new) ?: status;
}

static const struct option_row option_table[] = {
	INCLUDE(narrowing_options),
	FORMAT_OPTIONS("print for scripts"),
	{},
};

VERB(diff, .group = VERB_READ, .summary = "show what changed between two recordings",
     .usage = "[OPTIONS] OLD NEW",
     .description = "Shows each function's change in self time, calls and percentiles, largest "
		    "first, and marks what is within noise. The two may come from different "
		    "kernels.",
     .options = option_table, .operands = "FILE", .run = run);
