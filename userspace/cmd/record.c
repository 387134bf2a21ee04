// SPDX-License-Identifier: GPL-2.0
#include "base/message.h"
#include "base/outfile.h"
#include "cmd/recording.h"
#include "record/output.h"
#include "record/recorder.h"

#define DEFAULT_MAX_SIZE (1ULL << 30)
/* As many as the module can count. */
#define ENDLESS_TRIGGERS (INT32_MAX / 2)

enum {
	OPTION_SHORTEST = OPTION_VERB,
	OPTION_SWITCH_OUTPUT,
	OPTION_SWITCH_MAX_FILES,
	OPTION_MAX_SIZE,
};

static void take_option(struct record_options *options, struct destination *destination, int option)
{
	switch (option) {
	case 'o':
		destination->path = optarg;
		break;
	case OPTION_SHORTEST:
		options->min_time = option_duration("--min-time", optarg);
		break;
	case OPTION_SWITCH_OUTPUT:
		destination->switches = true;
		break;
	case OPTION_SWITCH_MAX_FILES:
		destination->bound.files = option_number("--switch-max-files", optarg, 1,
							 UINT32_MAX);
		break;
	case OPTION_MAX_SIZE:
		destination->bound.bytes = option_size("--max-size", optarg);
		if (!destination->bound.bytes)
			die_usage("--max-size cannot be %s", optarg);
		break;
	default:
		recording_option(options, option);
	}
}

static void settle_switching(struct record_options *options, struct destination *destination)
{
	struct series_bound *bound = &destination->bound;

	if (!destination->switches && (bound->files || bound->bytes))
		die_usage("--max-size and --switch-max-files bound the files of --switch-output");
	if (!destination->switches)
		return;
	if (!options->nr_triggers)
		die_usage(
			"--switch-output writes a file each time that a --trigger fires, and there is none");
	if (output_is_stdout(destination->path) || outfile_is_special(destination->path))
		die_usage("--switch-output names its files after -o, which cannot be %s",
			  destination->path);
	options->max_triggers = options->max_triggers ?: ENDLESS_TRIGGERS;
	bound->bytes = bound->bytes ?: DEFAULT_MAX_SIZE;
}

static int run(int argc, char **argv)
{
	struct destination destination = { .path = DEFAULT_OUTPUT };
	struct record_options options = { .flags = XTRACE_RECORD_SCHEDULER };
	int option, status;

	while ((option = next_option(argc, argv)) != -1)
		take_option(&options, &destination, option);
	recording_operands(&options, argc, argv);
	settle_switching(&options, &destination);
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
	{ "switch-output", OPTION_SWITCH_OUTPUT, NULL,
	  "go on after a trigger, and write each catch to FILE.TIMESTAMP" },
	{ "max-size", OPTION_MAX_SIZE, "SIZE",
	  "remove the oldest of those files beyond this much in all (default 1G)" },
	{ "switch-max-files", OPTION_SWITCH_MAX_FILES, "N", "or beyond this many" },
	INCLUDE_HIDDEN(oops_option),
	FORMAT_OPTIONS("sum up on standard output"),
	{},
};

VERB(record, .group = VERB_RECORD, .summary = "Record calls into a file",
     .usage = "[OPTIONS] [-- COMMAND]",
     .description = "Records until the command or the processes end, the time is up, or Ctrl-C. "
		    "The exit status is the command's.",
     .options = option_table, .takes_command = true, .run = run);
