// SPDX-License-Identifier: GPL-2.0
#include "cmd/parser.h"

#include <stdbool.h>
#include <string.h>

#include "base/memory.h"
#include "cmd/help.h"

static const struct verb *current;
static struct option_list options;
static enum output_format format;

int verb_run(const struct verb *verb, int argc, char **argv)
{
	current = verb;
	options_expand(&options, verb->options);
	message_set_verb(verb->name);
	return verb->run(argc, argv);
}

enum output_format output_format(void)
{
	return format;
}

static void choose_format(enum output_format chosen)
{
	if (format != OUTPUT_TEXT && format != chosen)
		die_usage("--json and --csv exclude each other");
	format = chosen;
}

static NORETURN void reject_option(const char *word, bool lacks_argument)
{
	if (lacks_argument)
		die_usage("%s needs an argument", word);
	if (optopt > 0 && optopt < OPTION_HELP && strncmp(word, "--", 2) != 0)
		die_usage("%s has no option -%c", current->name, optopt);
	die_usage("%s has no option %s", current->name, word);
}

/* One of two arguments would be dropped. */
static void refuse_repetition(int value)
{
	static const char *given[MAX_OPTION_ROWS];
	const char *argument = optarg ?: "";
	size_t i = 0;

	while (options.rows[i].value != value)
		i++;
	if (given[i] && strcmp(given[i], argument) != 0 && !options.rows[i].repeats)
		die_usage("--%s takes one argument, and is given both '%s' and '%s'",
			  options.rows[i].name, given[i], argument);
	given[i] = argument;
}

static int get_option(int argc, char **argv)
{
	struct option all[MAX_OPTION_ROWS + 2] = { { "help", no_argument, NULL, 'h' } },
					    *next = all + 1;
	char letters[3 * ARRAY_SIZE(all)],
		*end = stpcpy(letters, current->takes_command ? "+:h" : ":h");

	for (const struct option_row *row = options.rows; row < options.rows + options.count;
	     row++) {
		int has_argument = no_argument;

		if (row->argument)
			has_argument = option_needs_argument(row) ? required_argument :
								    optional_argument;
		if (row->name)
			*next++ = (struct option){ row->name, has_argument, NULL, row->value };
		if (option_is_short(row))
			end += sprintf(end, "%c%.*s", row->value, has_argument, "::");
	}
	return getopt_long(argc, argv, letters, all, NULL);
}

int next_option(int argc, char **argv)
{
	for (;;) {
		int option = get_option(argc, argv);

		switch (option) {
		case 'h':
			help_verb(current);
			exit(STATUS_DONE);
		case OPTION_JSON:
		case OPTION_CSV:
			choose_format(option == OPTION_JSON ? OUTPUT_JSON : OUTPUT_CSV);
			break;
		case ':':
		case '?':
			reject_option(argv[optind - 1], option == ':');
		case -1:
			return option;
		default:
			refuse_repetition(option);
			return option;
		}
	}
}

void expect_no_operands(int argc, char **argv)
{
	if (optind < argc)
		die_usage("%s does not take '%s'", current->name, argv[optind]);
}
