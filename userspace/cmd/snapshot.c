// SPDX-License-Identifier: GPL-2.0
#include "base/message.h"
#include "cmd/recording.h"
#include "record/flight.h"
#include "record/output.h"
#include "record/recorder.h"
#include "symbols/capture.h"
#include "symbols/source.h"

enum {
	OPTION_LAST = OPTION_VERB,
	OPTION_ID,
	OPTION_SOURCE,
	OPTION_NO_REARM,
};

static int run(int argc, char **argv)
{
	struct record_options options = { .arguments = ALL_ARGUMENTS };
	struct destination destination = { .path = DEFAULT_OUTPUT };
	uint32_t id = 0;
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		switch (option) {
		case 'o':
			destination.path = optarg;
			break;
		case OPTION_LAST:
			destination.last = option_seconds("--last", optarg);
			if (!destination.last)
				die_usage("--last cannot be %s", optarg);
			break;
		case OPTION_ID:
			id = option_number("--id", optarg, 1, UINT32_MAX);
			break;
		case OPTION_NO_REARM:
			destination.leaves_paused = true;
			break;
		case OPTION_SOURCE:
			options.source = true;
			if (optarg)
				source_add_path(optarg);
			break;
		}
	}
	expect_no_operands(argc, argv);
	destination.format = output_format();
	return snapshot_to_file(flight_find(id), &options, &destination);
}

static const struct option_row option_table[] = {
	INCLUDE(output_option),
	{ "last", OPTION_LAST, "TIME", "only the last moments, such as 500ms" },
	{ "id", OPTION_ID, "ID", "which recorder, if several are running ('status' lists them)" },
	{ "no-rearm", OPTION_NO_REARM, NULL,
	  "after a trigger, let the recorder keep what it holds" },
	{ "source", OPTION_SOURCE, "[=PATH]", "store source lines, from debug information",
	  .repeats = true },
	FORMAT_OPTIONS("sum up on standard output"),
	{},
};

VERB(snapshot, .group = VERB_RECORD, .summary = "Save what the flight recorder holds",
     .usage = "[OPTIONS]",
     .description =
	     "Writes the flight recorder's buffers to a file. The recorder runs on, and one that a trigger has stopped is armed again.",
     .options = option_table, .run = run);
