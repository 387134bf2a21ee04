// SPDX-License-Identifier: GPL-2.0
/* Patterns, from the text that users type. */
#include <string.h>

#include "base/memory.h"
#include "symbols/selection.h"
#include "symbols/spelling.h"

#define MAX_BRACES 10

bool is_glob(const char *text)
{
	return strpbrk(text, "*?[\\");
}

static char *copy_trimmed(const char *start, const char *end)
{
	while (start < end && *start == ' ')
		start++;
	while (end > start && end[-1] == ' ')
		end--;
	return xstrndup(start, end - start);
}

static char *too_long(const char *text)
{
	return xasprintf("'%.32s...' is longer than a pattern's %d bytes", text,
			 XTRACE_MAX_PATTERN - 1);
}

static char *check_pattern(const struct selection *selection, const struct pattern *pattern,
			   const char *text)
{
	if (selection->nr_patterns > SELECTION_MAX_PATTERNS)
		return xasprintf("more than %d patterns; use globs", SELECTION_MAX_PATTERNS);
	if (selection->nr_globs > SELECTION_MAX_GLOBS)
		return xasprintf("more than %d globs; use fewer, wider ones", SELECTION_MAX_GLOBS);
	if (pattern->module && !*pattern->module)
		return xasprintf("'%s' has no module before its colon", text);
	if (pattern->module && strlen(pattern->module) >= XTRACE_MAX_PATTERN)
		return too_long(pattern->module);
	if (!*pattern->glob)
		return xasprintf("'%s' names no function; '%s*' is all of them", text, text);
	if (strlen(pattern->glob) >= XTRACE_MAX_PATTERN)
		return too_long(text);
	if (pattern->by_source || pattern->is_regex)
		return NULL;
	if (*find_outside_groups(pattern->glob, ":"))
		return xasprintf("'%s' has two colons; write MODULE:FUNCTION", text);
	if (strchr(pattern->glob, ' ') || (pattern->module && strchr(pattern->module, ' ')))
		return xasprintf("'%s' has a space in it; put commas between patterns", text);
	return NULL;
}

static char *add_pattern(struct selection *selection, const char *text, const struct pattern *model)
{
	struct pattern *pattern = ARRAY_APPEND(selection->patterns, selection->nr_patterns);
	char *error = NULL;

	*pattern = *model;
	pattern->origin = xstrdup(model->origin ?: "");
	if (model->by_source || model->is_regex)
		pattern->glob = xstrdup(text);
	else
		error = pattern_respell(pattern, text);
	selection->nr_globs += pattern->by_source || pattern->is_regex || is_glob(pattern->glob);
	return error ?: check_pattern(selection, pattern, text);
}

/* Clang's globs have {a,b}, which fnmatch() lacks. */
static char *expand_braces(struct selection *selection, const char *text,
			   const struct pattern *model, int depth)
{
	const char *open = find_outside_groups(text, "{"), *close;
	char *error = NULL;

	if (!*open)
		return add_pattern(selection, text, model);
	close = find_outside_groups(open + 1, "}");
	if (!*close)
		return xasprintf("'%s' has a { with no }", text);
	if (depth == MAX_BRACES)
		return xasprintf("a pattern has more than %d pairs of braces", MAX_BRACES);

	for (const char *start = open + 1, *end; !error && start <= close; start = end + 1) {
		char *expanded;

		end = find_outside_groups(start, ",}");
		expanded = xasprintf("%.*s%.*s%s", (int)(open - text), text, (int)(end - start),
				     start, close + 1);
		error = expand_braces(selection, expanded, model, depth + 1);
		free(expanded);
	}
	return error;
}

char *selection_parse(struct selection *selection, const char *patterns,
		      const struct pattern *model)
{
	size_t before = selection->nr_patterns;
	char *error = NULL;

	if (model->is_regex)
		return add_pattern(selection, patterns, model);
	while (*patterns && !error) {
		/* One that is too long is refused, so its end need not be looked for. */
		char *start = xstrndup(patterns, XTRACE_MAX_PATTERN);
		size_t length = find_outside_groups(start, model->by_source ? "" : ",") - start;
		char *text = copy_trimmed(start, start + length);

		if (length == XTRACE_MAX_PATTERN)
			error = too_long(text);
		else if (*text)
			error = expand_braces(selection, text, model, 0);
		patterns += length + (patterns[length] == ',');
		free(text);
		free(start);
	}
	if (!error && selection->nr_patterns == before)
		return xstrdup("a pattern is empty; '*' is every function");
	return error;
}

void selection_free(struct selection *selection)
{
	for (size_t i = 0; i < selection->nr_patterns; i++) {
		free(selection->patterns[i].module);
		free(selection->patterns[i].glob);
		free(selection->patterns[i].origin);
	}
	free(selection->patterns);
	*selection = (struct selection){};
}
