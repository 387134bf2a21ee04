// SPDX-License-Identifier: GPL-2.0
#include "cmd/verb.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/memory.h"

#define MAX_OPTIONS 62

static const struct verb *current;
static enum output_format format;

int verb_run(const struct verb *verb, int argc, char **argv)
{
	current = verb;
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

static bool may_repeat(const char *name)
{
	static const char *const names[] = { "functions", "exclude",  "list",  "pid",
					     "cpu",	  "cgroup",   "under", "trigger",
					     "source",	  "instr-map" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(name, names[i]))
			return true;
	return false;
}

/* One of two arguments would be dropped. */
static void refuse_repetition(const struct option *all, int value)
{
	static const char *given[MAX_OPTIONS + 1];
	const char *argument = optarg ?: "";
	size_t i = 0;

	while (all[i].name && all[i].val != value)
		i++;
	if (all[i].name && given[i] && strcmp(given[i], argument) != 0 && !may_repeat(all[i].name))
		die_usage("--%s takes one argument, and is given both '%s' and '%s'", all[i].name,
			  given[i], argument);
	given[i] = argument;
}

static int next(int argc, char **argv, const struct option *options, const char *mode)
{
	struct option all[MAX_OPTIONS + 2] = { { "help", no_argument, NULL, 'h' } };
	char letters[3 * ARRAY_SIZE(all)], *end = stpcpy(letters, mode);

	for (size_t i = 0; i < MAX_OPTIONS && options[i].name; i++)
		all[i + 1] = options[i];
	for (const struct option *option = all; option->name; option++)
		if (option->val < OPTION_HELP && isalnum(option->val))
			end += sprintf(end, "%c%.*s", option->val, option->has_arg, "::");

	for (;;) {
		int option = getopt_long(argc, argv, letters, all, NULL);

		switch (option) {
		case 'h':
			printf("usage: xtracectl %s %s\n\n%s", current->name, current->usage,
			       current->help);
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
			refuse_repetition(all, option);
			return option;
		}
	}
}

int next_option(int argc, char **argv, const struct option *options)
{
	return next(argc, argv, options, ":");
}

int next_option_before_command(int argc, char **argv, const struct option *options)
{
	return next(argc, argv, options, "+:");
}

void expect_no_operands(int argc, char **argv)
{
	if (optind < argc)
		die_usage("%s does not take '%s'", current->name, argv[optind]);
}
