// SPDX-License-Identifier: GPL-2.0
#include "base/message.h"
#include "cmd/parser.h"
#include "record/flight.h"

static int run(int argc, char **argv)
{
	uint32_t id = 0;

	while (next_option(argc, argv) != -1)
		id = option_number("--id", optarg, 1, UINT32_MAX);
	expect_no_operands(argc, argv);
	id = flight_find(id);
	flight_stop(id);
	if (output_format() != OUTPUT_TEXT)
		summary_print(json_pack("{si}", "id", id), output_format());
	else
		note("flight recorder %u has ended", id);
	return STATUS_DONE;
}

static const struct option_row option_table[] = {
	{ "id", OPTION_VERB, "ID", "which recorder, if several are running ('status' lists them)" },
	FORMAT_OPTIONS("print the id of the one that ended"),
	{},
};

VERB(stop, .group = VERB_RECORD, .summary = "End the flight recorder", .usage = "[OPTIONS]",
     .description = "Ends the flight recorder, and discards its buffers. Take a 'snapshot' "
		    "first.",
     .options = option_table, .run = run);
