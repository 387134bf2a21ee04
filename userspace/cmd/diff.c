// SPDX-License-Identifier: GPL-2.0
#include "base/terminal.h"
#include "cmd/reading.h"
#include "view/diff/diff.h"

static int run(int argc, char **argv)
{
	struct reading old = SUMMING_READING, new;
	struct diff diff;
	int option, status, each;

	while ((option = next_option(argc, argv)) != -1)
		reading_option(&old, option, optarg);
	each = (argc - optind) / 2;
	if (!each || (argc - optind) % 2)
		die_usage(
			"name two recordings, the old one and then the new one, each with its XRay log or neither");
	new = old;
	for (int i = optind; i < optind + each; i++) {
		reading_add_path(&old, argv[i]);
		reading_add_path(&new, argv[i + each]);
	}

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
     .usage = "[OPTIONS] OLD [OLD-LOG] NEW [NEW-LOG]",
     .description = "Shows each function's change in self time, calls and percentiles, largest "
		    "first, and marks what is within noise. The two may come from different "
		    "kernels, and each may be read with its program's XRay log.",
     .options = option_table, .operands = "FILE", .run = run);
