/* SPDX-License-Identifier: GPL-2.0 */
/* The one table of a verb's options, from which parsing, --help, the manual and completion come. */
#ifndef XTRACE_CMD_OPTIONS_H
#define XTRACE_CMD_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>

/* A verb numbers its own long options from OPTION_VERB. A value that is a letter is a short one. */
enum {
	OPTION_HELP = 0x100,
	OPTION_JSON,
	OPTION_CSV,
	OPTION_SHARED = 0x180, /* for tables that several verbs include */
	OPTION_VERB = 0x200,
};

/* A row is an option, a term, a heading or an inclusion. A table ends with an empty row. */
struct option_row {
	const char *name;
	int value;
	const char *argument; /* "FILE", or "[=N]" if it may be left out; complete.c goes by this */
	const char *help;
	const char *choices; /* all that the argument can be, between spaces */
	bool repeats;	     /* it may be given twice, with different arguments */
	bool hidden;	     /* it is taken, perhaps to be refused with a reason, but not shown */

	const char *term; /* shown in place of the option, if there is one */
	const char *heading;
	const struct option_row *rows;
};

/* clang-format off */
#define HEADING(text) { .heading = (text) }
#define TERM(text, meaning) { .term = (text), .help = (meaning) }
#define INCLUDE(table) { .rows = (table) }
#define INCLUDE_HIDDEN(table) { .rows = (table), .hidden = true }
#define FORMAT_OPTIONS(meaning) \
	{ "json", OPTION_JSON, .help = (meaning), .term = "    --json, --csv" }, \
	{ "csv", OPTION_CSV, .help = (meaning), .term = "" }
/* clang-format on */

#define MAX_OPTION_ROWS 64

/* A table with its inclusions expanded. */
struct option_list {
	struct option_row rows[MAX_OPTION_ROWS];
	size_t count;
};

void options_expand(struct option_list *list, const struct option_row *table);

bool option_is_short(const struct option_row *row);

static inline bool option_needs_argument(const struct option_row *row)
{
	return row->argument && *row->argument != '[';
}

/* What the help shows for a row, as in "-f, --functions SELECTION"; NULL if nothing. To be freed. */
char *option_term(const struct option_row *row);

#endif
