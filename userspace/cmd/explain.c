// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/text.h"
#include "cmd/reading.h"
#include "view/explain/explain.h"

enum {
	OPTION_SLOWEST = OPTION_VERB
};

static void parse_slowest(struct explain_question *question, const char *text)
{
	bool is_share = strchr(text, '%');
	uint64_t *amount = is_share ? &question->slowest_parts : &question->slowest;

	question->slowest = question->slowest_parts = 0;
	if (!(is_share ? parse_percent : parse_number)(text, amount) || !*amount)
		die_usage(
			"--slowest takes a number of calls or a share of them, such as 5 or 0.1%%, not '%s'",
			text);
}

static const char *triggered_name(const struct reading *reading)
{
	const struct recorded_function *function = explain_find_trigger(reading->source,
									&reading->options);

	if (!function)
		die_usage("name the function to explain: no trigger fired in this recording");
	return function->name;
}

static void answer(struct explanation *explanation)
{
	explain_rank(explanation);
	if (output_format() == OUTPUT_JSON)
		json_print(explain_json(explanation));
	else if (output_format() == OUTPUT_CSV)
		explain_print_csv(explanation);
	else
		explain_print(explanation);
}

static int run(int argc, char **argv)
{
	struct explain_question question = {};
	struct explanation explanation;
	struct reading reading = SUMMING_READING;
	bool *functions, found;
	int option, status;

	while ((option = next_option(argc, argv)) != -1)
		if (!reading_option(&reading, option, optarg))
			parse_slowest(&question, optarg);
	if (optind < argc)
		question.name = argv[optind++];
	expect_no_operands(argc, argv);

	reading_open(&reading);
	question.name = question.name ?: triggered_name(&reading);
	question.source = reading.source;
	question.options = &reading.options;
	question.with_source = reading.with_source;
	question.functions = functions = reading_resolve(&reading, question.name);
	found = explain_gather(&explanation, &question);
	if (found)
		answer(&explanation);
	else if (explanation.incomplete)
		complain(
			"no call of %s has both its entry and its exit here (%s incomplete); see them with replay",
			question.name, format_count((int64_t)explanation.incomplete).text);
	else
		complain("there is no call of %s to explain; report shows what was called",
			 question.name);
	explain_clear(&explanation);
	free(functions);
	status = reading_close(&reading);
	return status || found ? status : STATUS_FAILED;
}

static const struct option_row option_table[] = {
	{ "slowest", OPTION_SLOWEST, "N|N%",
	  "how many calls count as slow (default: those that met a trigger on their duration, or else 1%)" },
	INCLUDE(reading_options),
	FORMAT_OPTIONS("print for scripts"),
	{},
};

VERB(explain, .group = VERB_READ, .summary = "say why a function's slowest calls were slow",
     .usage = "[OPTIONS] [NAME]",
     .description = "Compares the slowest calls of NAME with its typical ones, and ranks the "
		    "call paths that make the difference. NAME defaults to the function of the "
		    "trigger.",
     .options = option_table, .operands = "NAME", .run = run);
