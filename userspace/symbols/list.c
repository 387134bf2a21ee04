// SPDX-License-Identifier: GPL-2.0
/* List files: patterns, lines of available_filter_functions, and Clang's special-case lists. */
#include <fnmatch.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "symbols/selection.h"
#include "symbols/spelling.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

/* As the first line, it makes Clang read its entries as regular expressions. */
#define REGEX_MARK "#!special-case-list-v1"

struct list_parser {
	struct selection *selection;
	enum pattern_role section; /* 0 before the first */
	char *origin;
	bool has_regexes;
};

static char *after_prefix(char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && end[-1] == ' ')
		*--end = '\0';
	return text + strspn(text, " ");
}

/* A mark in the middle is what is left of joining two files. */
static char *clean_line(char *line)
{
	static const char *const blanks[] = { "\t", "\f", "\v", NO_BREAK_SPACE, BYTE_ORDER_MARK };

	*strchrnul(line, '#') = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(blanks); i++)
		for (char *blank = line; (blank = strstr(blank, blanks[i]));)
			memset(blank, ' ', strlen(blanks[i]));
	return trim(line);
}

/* To Clang a section's name is a glob. A misspelt [never] must not pass unseen. */
static char *parse_section(struct list_parser *parser, const char *name)
{
	if (!fnmatch(name, "always", FNM_CASEFOLD))
		parser->section = PATTERN_ALWAYS;
	else if (!fnmatch(name, "never", FNM_CASEFOLD))
		parser->section = PATTERN_NEVER;
	else
		return xasprintf("there is no section [%.64s], only [always] and [never]", name);
	return NULL;
}

static char *parse_regex(struct list_parser *parser, const char *regex, struct pattern *model)
{
	char *text = glob_of_regex(regex), *end, *error, reason[128];
	regex_t compiled;
	int code;

	if (!text) {
		model->is_regex = true;
		text = xcalloc(2 * strlen(regex) + sizeof("^()$"), 1);
		for (end = stpcpy(text, "^("); *regex; regex++)
			end = *regex == '*' ? stpcpy(end, ".*") : mempcpy(end, regex, 1);
		stpcpy(end, ")$");
	}
	code = model->is_regex ? regcomp(&compiled, text, REG_EXTENDED | REG_NOSUB) : 0;
	if (code) {
		regerror(code, &compiled, reason, sizeof(reason));
		error = xasprintf("this is no regular expression: %s", reason);
	} else {
		error = selection_parse(parser->selection, text, model);
	}
	if (model->is_regex && !code)
		regfree(&compiled);
	free(text);
	return error;
}

static char *parse_clang_entry(struct list_parser *parser, char *glob, bool by_source)
{
	struct pattern model = {
		.origin = parser->origin,
		.role = parser->section ?: PATTERN_ALWAYS,
		.by_source = by_source,
	};
	char *category = strchr(glob, '=');

	if (category) {
		*category = '\0';
		category = trim(category + 1);
		if (by_source || strcmp(category, "arg1") != 0)
			return xasprintf(
				"'=%.64s' means nothing here; a fun: entry may end in =arg1",
				category);
		model.first_argument = true;
	}
	if (parser->has_regexes && strlen(glob) < XTRACE_MAX_PATTERN)
		return parse_regex(parser, trim(glob), &model);
	return selection_parse(parser->selection, glob, &model);
}

static char *parse_line(struct list_parser *parser, char *line)
{
	struct pattern model = { .origin = parser->origin,
				 .role = parser->section ?: PATTERN_INCLUDE };
	char *last, *bracket = strrchr(line, '[');

	/* ftrace lists these for sites that belong to no function. */
	if (!*line || after_prefix(line, "__ftrace_invalid_address__"))
		return NULL;
	if (after_prefix(line, "fun:") || after_prefix(line, "src:"))
		return parse_clang_entry(parser, line + strlen("fun:"), *line == 's');

	last = line + strlen(line) - 1;
	if (bracket && *last == ']' && (bracket == line || bracket[-1] == ' ')) {
		*bracket = *last = '\0';
		if (bracket == line)
			return parse_section(parser, trim(bracket + 1));
		model.module = trim(bracket + 1);
	} else if (bracket == line && !strchr(line, ']')) {
		return xasprintf("'%.64s' has a [ with no ]", line);
	}
	return selection_parse(parser->selection, line, &model);
}

static char *parse_lines(struct list_parser *parser, const char *name, char *text, const char *end)
{
	char *error = NULL;

	for (size_t number = 1; text < end && !error; number++) {
		char *stop = text + strcspn(text, "\r\n"), *next = stop + 1, *problem;

		if (*stop == '\r' && *next == '\n')
			next++;
		parser->origin = xasprintf("%s:%zu: ", name, number);
		if (!*stop && stop < end) {
			problem = xstrdup(
				"this is not UTF-8 text; if it is UTF-16, save it as UTF-8");
		} else {
			*stop = '\0';
			problem = parse_line(parser, clean_line(text));
		}
		if (problem)
			error = xasprintf("%s%s", parser->origin, problem);
		free(problem);
		free(parser->origin);
		text = next;
	}
	return error;
}

char *selection_parse_list(struct selection *selection, const char *name, const char *text,
			   size_t size)
{
	struct list_parser parser = { .selection = selection };
	size_t before = selection->nr_patterns;
	char *copy, *error;

	if (size > SELECTION_MAX_LIST_SIZE)
		return xasprintf("%s: a list can be %d MiB at most", name,
				 SELECTION_MAX_LIST_SIZE >> 20);
	copy = memcpy(xcalloc(size + 1, 1), text, size);
	parser.has_regexes = after_prefix(after_prefix(copy, BYTE_ORDER_MARK) ?: copy, REGEX_MARK);
	error = parse_lines(&parser, name, copy, copy + size);
	free(copy);
	/* It must not be mistaken for no selection, which would mean some other functions. */
	if (!error && selection->nr_patterns == before)
		return xasprintf("%s: the list is empty", name);
	return error;
}

void selection_add_list(struct selection *selection, const char *path)
{
	bool is_stdin = !strcmp(path, "-");
	const char *name = is_stdin ? "standard input" : path;
	FILE *file = is_stdin ? stdin : fopen(path, "re");
	char *text = xmalloc(SELECTION_MAX_LIST_SIZE + 1), *error;
	size_t size;

	if (!file)
		die("cannot open the list %s: %m", name);
	size = fread(text, 1, SELECTION_MAX_LIST_SIZE + 1, file);
	if (ferror(file))
		die("cannot read the list %s: %m", name);
	if (!is_stdin)
		fclose(file);
	error = selection_parse_list(selection, name, text, size);
	free(text);
	if (error)
		die("%s", error);
}
