// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/message.h"
#include "cmd/recording.h"
#include "record/flight.h"

static int run(int argc, char **argv)
{
	struct record_options options = { .engine = "kmod",
					  .flags = XTRACE_RECORD_FLIGHT | XTRACE_RECORD_REARMS |
						   XTRACE_RECORD_SCHEDULER };
	int option, status;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == 'o')
			die_usage("start writes no file; give -o to 'snapshot'");
		if (option == OPTION_DURATION)
			die_usage(
				"a flight recorder runs until 'stop'; 'snapshot --last' takes a time");
		recording_option(&options, option);
	}
	recording_operands(&options, argc, argv);
	if (!strcasecmp(options.engine, "bpf"))
		die("BPF cannot record with no process alive; load the module with 'modprobe xtrace' or 'insmod xtrace.ko'");
	status = flight_start(&options, output_format());
	recording_options_free(&options);
	return status;
}

static const struct option_row option_table[] = {
	INCLUDE(recording_options),
	INCLUDE(saving_options),
	INCLUDE(oops_option),
	INCLUDE_HIDDEN(running_options),
	INCLUDE_HIDDEN(output_option),
	FORMAT_OPTIONS("print the recorder's id, clock and buffer size"),
	{},
};

VERB(start, .group = VERB_RECORD, .summary = "Start a flight recorder, which needs no process",
     .usage = "[OPTIONS] [-- COMMAND]",
     .description = "Starts recording into buffers that overwrite their oldest calls, and "
		    "returns, once the command has ended if there is one. 'snapshot' saves the "
		    "buffers, and 'stop' ends the recorder. It needs the module.",
     .options = option_table, .takes_command = true, .run = run);
