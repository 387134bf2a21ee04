// SPDX-License-Identifier: GPL-2.0
#include "view/label.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "symbols/catalog.h"

/* How many of name, module and offset two functions share, in that order. */
enum likeness {
	DISTINCT,
	SAME_NAME,
	SAME_MODULE,
	SAME_OFFSET
};

static enum likeness likeness(const struct recorded_function *a, const struct recorded_function *b)
{
	if (strcmp(a->name, b->name))
		return DISTINCT;
	if (strcmp(a->module, b->module))
		return SAME_NAME;
	return a->offset != b->offset ? SAME_MODULE : SAME_OFFSET;
}

static int compare_functions(const void *first, const void *second)
{
	const struct recorded_function *a = *(const struct recorded_function *const *)first;
	const struct recorded_function *b = *(const struct recorded_function *const *)second;

	return strcmp(a->name, b->name)		    ?:
		       strcmp(a->module, b->module) ?:
		       (a->offset > b->offset) - (a->offset < b->offset);
}

static const char *compose(struct recording *recording, const struct recorded_function *function,
			   enum likeness likeness, bool with_module)
{
	char suffix[16] = "", *text, *printable;
	const char *kept;

	/* A module that was loaded twice has the same offsets both times. */
	if (likeness == SAME_OFFSET)
		snprintf(suffix, sizeof(suffix), "#%u", function->id);
	else if (likeness == SAME_MODULE)
		snprintf(suffix, sizeof(suffix), "@0x%x", function->offset);
	if (with_module && strcmp(function->module, CORE_MODULE))
		text = xasprintf("%s%s [%s]", function->name, suffix, function->module);
	else
		text = xasprintf("%s%s", function->name, suffix);
	printable = text_printable(text);
	kept = recording_copy_string(recording, printable);
	free(printable);
	free(text);
	return kept;
}

static void label_all(struct recording *recording)
{
	struct recorded_function **sorted = xcalloc(recording->nr_ids + 1, sizeof(*sorted));
	size_t count = 0;

	for (uint32_t id = 0; id < recording->nr_ids; id++)
		if (recording->functions[id])
			sorted[count++] = recording->functions[id];
	qsort(sorted, count, sizeof(*sorted), compare_functions);
	for (size_t i = 0; i < count; i++) {
		struct recorded_function *function = sorted[i];
		enum likeness before, after, most;

		if (function->label)
			continue;
		before = i ? likeness(function, sorted[i - 1]) : DISTINCT;
		after = i + 1 < count ? likeness(function, sorted[i + 1]) : DISTINCT;
		most = MAX(before, after);
		function->label = compose(recording, function, most, true);
		function->distinct_name = compose(recording, function, most, most != DISTINCT);
	}
	free(sorted);
}

const char *function_label(const struct recording *recording,
			   const struct recorded_function *function)
{
	/* The labels are only a cache, so the recording is as good as unchanged. */
	if (!function->label)
		label_all((struct recording *)recording);
	return function->label;
}

const char *function_name(const struct recording *recording,
			  const struct recorded_function *function)
{
	if (!function->label)
		function_label(recording, function);
	return function->distinct_name;
}
