// SPDX-License-Identifier: GPL-2.0
#include "cmd/complete.h"

#include <ctype.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "cmd/verb.h"
#include "common/names.h"
#include "decode/input.h"
#include "query/complete.h"
#include "query/syntax.h"
#include "symbols/kallsyms.h"

struct line {
	int count;
	char **words;
	const struct verb *verb;
	struct option_list options;
	const char *word;   /* being typed */
	const char *wanted; /* its end, which is what a candidate must begin with */
};

static void keep_through(struct line *line, char separator)
{
	const char *last = strrchr(line->wanted, separator);

	if (last)
		line->wanted = last + 1;
}

static void offer(const struct line *line, const char *candidate, size_t length,
		  const char *meaning)
{
	size_t typed = strlen(line->wanted);

	if (typed <= length && !strncmp(candidate, line->wanted, typed))
		printf("%.*s%.*s%s%s\n", (int)(line->wanted - line->word), line->word, (int)length,
		       candidate, meaning ? "\t" : "", meaning ?: "");
}

/* Anyone may read these names, and they include aliases, which ftrace's own list lacks. */
static void offer_kernel_functions(const struct line *line, const char *module)
{
	struct kallsyms symbols;

	kallsyms_read_proc(&symbols);
	for (const struct kallsym *symbol = symbols.items; symbol < symbols.items + symbols.count;
	     symbol++)
		if (strchr("tTW", symbol->type) && *symbol->name != '.' &&
		    !name_is_marker(symbol->name) && (!*module || !strcmp(module, symbol->module)))
			offer(line, symbol->name, name_stem_length(symbol->name), NULL);
	kallsyms_free(&symbols);
}

/* The shell has not expanded "~/" yet. */
static char *input_path(const struct line *line)
{
	const char *path = "xtrace.data";

	for (int i = 1; i < line->count - 1; i++) {
		if (!strcmp(line->words[i], "-i") || !strcmp(line->words[i], "--input"))
			path = line->words[i + 1];
		else if (!strncmp(line->words[i], "--input=", strlen("--input=")))
			path = line->words[i] + strlen("--input=");
	}
	if (!strncmp(path, "~/", 2))
		return xasprintf("%s%s", getenv("HOME") ?: "", path + 1);
	return xstrdup(path);
}

/* A name from a file is put on the command line only if no shell gives it a meaning. */
static bool is_symbol(const char *name)
{
	while (isalnum((unsigned char)*name) || *name == '_' || *name == '.')
		name++;
	return !*name;
}

static void offer_recorded_functions(const struct line *line)
{
	char *path = input_path(line);
	struct source *source = NULL;
	struct stat file;

	/* Opening a pipe, or standard input, would hang the shell. */
	if (!stat(path, &file) && S_ISREG(file.st_mode))
		source = input_open(path, NULL);
	free(path);
	if (!source)
		return;
	for (uint32_t id = 0; id < source->recording->nr_ids; id++) {
		const struct recorded_function *function = source->recording->functions[id];

		if (function && is_symbol(function->name))
			offer(line, function->name, strlen(function->name), NULL);
	}
	source->ops->close(source);
}

static void offer_functions(struct line *line)
{
	const char *start;
	char *module;

	keep_through(line, ',');
	start = line->wanted;
	keep_through(line, ':');
	module = xstrndup(start, MAX(line->wanted - start, 1) - 1);
	for (char *dash = module; (dash = strchr(dash, '-'));)
		*dash = '_';
	if (line->verb->group == VERB_READ)
		offer_recorded_functions(line);
	else
		offer_kernel_functions(line, module);
	free(module);
}

static void offer_name(void *line, const char *name)
{
	offer(line, name, strlen(name), NULL);
}

/* The shell has left the opening quote in the word. */
static void offer_in_clause(struct line *line, const char *option)
{
	const char *clause = line->wanted + (*line->wanted == '\'' || *line->wanted == '"');
	const char *name = clause + strlen(clause);
	char *start;

	line->wanted = clause;
	if (!clause_head_length(clause) || line->verb->group == VERB_READ) {
		offer_functions(line);
		return;
	}
	while (name > clause && (isalnum((unsigned char)name[-1]) || name[-1] == '_'))
		name--;
	line->wanted = name;
	start = xstrndup(clause, name - clause);
	clause_complete(option, start, offer_name, line);
	free(start);
}

static void offer_processes(struct line *line)
{
	glob_t found;

	keep_through(line, ',');
	if (glob("/proc/[0-9]*", 0, NULL, &found))
		return;
	for (size_t i = 0; i < found.gl_pathc; i++)
		offer(line, basename(found.gl_pathv[i]), strlen(basename(found.gl_pathv[i])), NULL);
	globfree(&found);
}

static void offer_choices(const struct line *line, const char *choices)
{
	for (size_t length; *choices; choices += length + (choices[length] == ' ')) {
		length = strcspn(choices, " ");
		offer(line, choices, length, NULL);
	}
}

static bool is_one_of(const char *argument, const char *const *names)
{
	while (*names && strcmp(*names, argument) != 0)
		names++;
	return *names;
}

static void complete_argument(struct line *line, const char *argument, const char *choices)
{
	static const char *const files[] = { "FILE", "[=PATH]", "BINARY", "MAP", "CGROUP", NULL };
	static const char *const functions[] = { "SELECTION", "PATTERN", "NAME", "CONDITION",
						 NULL };

	if (is_one_of(argument, files)) {
		puts("files");
		return;
	}
	puts("words");
	if (choices)
		offer_choices(line, choices);
	else if (is_one_of(argument, functions))
		offer_functions(line);
	else if (!strcmp(argument, "CLAUSE") || !strcmp(argument, "EXPRESSIONS"))
		offer_in_clause(line, strcmp(argument, "CLAUSE") ? "--value" : "--where");
	else if (!strcmp(argument, "PID,..."))
		offer_processes(line);
}

static void complete_option(const struct line *line)
{
	char spelling[64];

	puts("words");
	offer(line, "--help", strlen("--help"), "describe this verb");
	for (size_t i = 0; i < line->options.count; i++) {
		const struct option_row *row = &line->options.rows[i];

		if (!row->name || row->hidden)
			continue;
		offer(line, spelling, snprintf(spelling, sizeof(spelling), "--%s", row->name),
		      row->help);
		if (option_is_short(row))
			offer(line, (char[]){ '-', (char)row->value }, 2, row->help);
	}
}

/* The option that the first @length bytes of @word spell, or NULL. */
static const struct option_row *option_spelt(const struct line *line, const char *word,
					     size_t length)
{
	for (size_t i = 0; i < line->options.count; i++) {
		const struct option_row *row = &line->options.rows[i];

		if (option_is_short(row) && length == 2 && word[0] == '-' && word[1] == row->value)
			return row;
		if (row->name && length == 2 + strlen(row->name) && !strncmp(word, "--", 2) &&
		    !strncmp(word + 2, row->name, length - 2))
			return row;
	}
	return NULL;
}

static void complete_in_verb(struct line *line)
{
	const char *before = line->words[line->count - 2], *equals = strchr(line->word, '=');
	const struct option_row *previous = option_spelt(line, before, strlen(before));
	const struct option_row *joined =
		equals ? option_spelt(line, line->word, equals - line->word) : NULL;

	for (int i = 1; line->verb->takes_command && i < line->count - 1; i++) {
		if (!strcmp(line->words[i], "--")) {
			printf("command %d\n", i + 2);
			return;
		}
	}
	if (joined && joined->argument) {
		line->wanted = equals + 1;
		complete_argument(line, joined->argument, joined->choices);
	} else if (previous && option_needs_argument(previous)) {
		complete_argument(line, previous->argument, previous->choices);
	} else if (*line->word == '-') {
		complete_option(line);
	} else {
		complete_argument(line, line->verb->operands ?: "", NULL);
	}
}

void complete(int count, char **words)
{
	struct line line = { .count = count, .words = words, .verb = verb_named(words[0]) };

	line.word = line.wanted = words[count - 1];
	if (count > 1 && line.verb) {
		options_expand(&line.options, line.verb->options);
		complete_in_verb(&line);
		return;
	}
	puts("words");
	if (count == 1 || (count == 2 && !strcmp(words[0], "help")))
		for_each_verb()
			offer(&line, (*verb)->name, strlen((*verb)->name), (*verb)->summary);
}
