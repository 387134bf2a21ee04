// SPDX-License-Identifier: GPL-2.0
#include "base/message.h"
#include "cmd/verb.h"
#include "record/flight.h"
#include "record/output.h"
#include "record/recorder.h"
#include "symbols/capture.h"
#include "symbols/source.h"

enum {
	OPTION_LAST = OPTION_VERB,
	OPTION_ID,
	OPTION_SOURCE,
};

static int run(int argc, char **argv)
{
	static const struct option known[] = {
		{ "output", required_argument, NULL, 'o' },
		{ "last", required_argument, NULL, OPTION_LAST },
		{ "id", required_argument, NULL, OPTION_ID },
		{ "source", optional_argument, NULL, OPTION_SOURCE },
		JSON_OPTION,
		CSV_OPTION,
		{},
	};
	struct record_options options = { .arguments = ALL_ARGUMENTS };
	struct destination destination = { .path = DEFAULT_OUTPUT };
	uint32_t id = 0;
	int option;

	while ((option = next_option(argc, argv, known)) != -1) {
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

VERB(snapshot, .group = VERB_RECORD, .summary = "Save what the flight recorder holds",
     .usage = "[OPTIONS]",
     .help = "Writes the flight recorder's buffers to a file. The recorder runs on.\n\n"
	     "  -o, --output FILE       default xtrace.data; a file of that name is kept as .old\n"
	     "      --last TIME         only the last moments, such as 500ms\n"
	     "      --id ID             which recorder, if several are running ('status' lists them)\n"
	     "      --source[=PATH]     store source lines, from debug information\n"
	     "      --json, --csv       sum up on standard output\n",
     .run = run);
