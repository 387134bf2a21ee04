// SPDX-License-Identifier: GPL-2.0
#include "cmd/help.h"

#include <string.h>

#include "base/memory.h"

#define MEANING_COLUMN 26
#define WIDTH 100

const char *const verb_group_titles[NR_VERB_GROUPS] = {
	[VERB_PREPARE] = "Choose what to trace",
	[VERB_RECORD] = "Record",
	[VERB_READ] = "Read a recording",
};

void help_overview(FILE *out)
{
	fputs("usage: xtracectl VERB [OPTIONS]\n\n" HELP_SUMMARY "\n", out);
	for (enum verb_group group = 0; group < NR_VERB_GROUPS; group++) {
		fprintf(out, "\n%s:\n", verb_group_titles[group]);
		for_each_verb()
			if ((*verb)->group == group)
				fprintf(out, "  %-10s%s\n", (*verb)->name, (*verb)->summary);
	}
	fputs("\n'xtracectl VERB --help' describes a verb; 'xtracectl --version' gives the release.\n",
	      out);
}

/* Prints @text from @column, which the cursor is at, and breaks its lines between words. */
static void print_wrapped(const char *text, int column)
{
	const char *space;

	while (strlen(text) > (size_t)(WIDTH - column) &&
	       (space = memrchr(text, ' ', WIDTH - column + 1))) {
		printf("%.*s\n%*s", (int)(space - text), text, column, "");
		text = space + 1;
	}
	puts(text);
}

static void print_row(const struct option_row *row)
{
	char *term = option_term(row);
	int column;

	if (!term)
		return;
	column = printf("  %s", term);
	if (column > MEANING_COLUMN - 2) {
		putchar('\n');
		column = 0;
	}
	printf("%*s", MEANING_COLUMN - column, "");
	print_wrapped(row->help, MEANING_COLUMN);
	free(term);
}

void help_verb(const struct verb *verb)
{
	struct option_list list;

	options_expand(&list, verb->options);
	printf("usage: xtracectl %s %s\n\n", verb->name, verb->usage);
	print_wrapped(verb->description, 0);
	for (size_t i = 0; i < list.count; i++) {
		const struct option_row *row = &list.rows[i];

		if (row->heading && !row->hidden)
			printf("\n%s:\n", row->heading);
		else if (!i)
			putchar('\n');
		print_row(row);
	}
}
