// SPDX-License-Identifier: GPL-2.0
#include "cmd/manual.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "cmd/help.h"

/* Some characters are markup anywhere, and more at the start of a line. */
static void print_escaped(const char *text)
{
	for (const char *at = text; *at; at++) {
		if (strchr("\\*_", *at) || (at == text && strchr("-#;.|:[`]", *at)))
			putchar('\\');
		putchar(*at);
	}
}

static void print_entry(const char *term, const char *meaning)
{
	fputs("\n*", stdout);
	print_escaped(term + strspn(term, " "));
	fputs("*\n\t", stdout);
	print_escaped(meaning);
	putchar('\n');
}

static void print_start(const char *name, const char *summary, const char *command,
			const char *usage, const char *description)
{
	printf("# NAME\n\n%s - %c%s\n\n# SYNOPSIS\n\n*%s* ", name, tolower(*summary), summary + 1,
	       command);
	print_escaped(usage);
	fputs("\n\n# DESCRIPTION\n\n", stdout);
	print_escaped(description);
	putchar('\n');
}

static void print_overview(void)
{
	print_start("xtracectl", "trace the calls of Linux kernel functions", "xtracectl",
		    "VERB [OPTIONS]", HELP_SUMMARY);
	for (enum verb_group group = 0; group < NR_VERB_GROUPS; group++) {
		printf("\n## %s\n", verb_group_titles[group]);
		for_each_verb() {
			char *page = xasprintf("xtracectl-%s(8)", (*verb)->name);

			if ((*verb)->group == group)
				print_entry(page, (*verb)->summary);
			free(page);
		}
	}
}

static void print_verb(const struct verb *verb)
{
	char *name = xasprintf("xtracectl-%s", verb->name),
	     *command = xasprintf("xtracectl %s", verb->name);
	struct option_list list;

	print_start(name, verb->summary, command, verb->usage, verb->description);
	puts("\n# OPTIONS");
	options_expand(&list, verb->options);
	for (const struct option_row *row = list.rows; row < list.rows + list.count; row++) {
		char *term = option_term(row);

		if (row->heading && !row->hidden)
			printf("\n## %s\n", row->heading);
		if (term)
			print_entry(term, row->help);
		free(term);
	}
	free(command);
	free(name);
}

void manual_print(const struct verb *verb)
{
	if (verb)
		print_verb(verb);
	else
		print_overview();
}
