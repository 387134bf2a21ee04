// SPDX-License-Identifier: GPL-2.0
#include "base/message.h"
#include "cmd/recording.h"
#include "record/output.h"
#include "record/recorder.h"

#define OPTION_SHORTEST OPTION_VERB

static int run(int argc, char **argv)
{
	struct destination destination = { .path = DEFAULT_OUTPUT };
	struct record_options options = {};
	int option, status;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == 'o')
			destination.path = optarg;
		else if (option == OPTION_SHORTEST)
			options.min_time = option_duration("--min-time", optarg);
		else
			recording_option(&options, option);
	}
	recording_operands(&options, argc, argv);
	if (options.flags & XTRACE_RECORD_OOPS && !options.nr_triggers)
		die_usage("--dump-on-oops is for a flight recorder: use 'start', or --trigger");
	if (options.min_time && options.nr_triggers)
		die_usage(
			"--trigger keeps only the last moments; give --min-time to the verb that reads them");
	destination.format = output_format();
	status = record_to_file(&options, &destination);
	recording_options_free(&options);
	return status;
}

static const struct option_row option_table[] = {
	INCLUDE(recording_options),
	INCLUDE(saving_options),
	{ "min-time", OPTION_SHORTEST, "TIME", "keep shorter calls out of the file" },
	INCLUDE(running_options),
	INCLUDE(output_option),
	INCLUDE_HIDDEN(oops_option),
	FORMAT_OPTIONS("sum up on standard output"),
	{},
};

VERB(record, .group = VERB_RECORD, .summary = "Record calls into a file",
     .usage = "[OPTIONS] [-- COMMAND]",
     .description = "Records until the command or the processes end, the time is up, or Ctrl-C. "
		    "The exit status is the command's.",
     .options = option_table, .takes_command = true, .run = run);
