/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every verb that reads a recording does:
 *
 *	struct reading reading = {};
 *
 *	while ((option = next_option(argc, argv)) != -1)
 *		if (!reading_option(&reading, option, optarg))
 *			... the verb's own ...
 *	reading_open(&reading);
 *	calls_read(reading.source, &reading.options, &ops, context);
 *	return reading_close(&reading);
 */
#ifndef XTRACE_CMD_READING_H
#define XTRACE_CMD_READING_H

#include "calls/calls.h"
#include "calls/where.h"
#include "cmd/parser.h"

enum {
	OPTION_READING_LIST = OPTION_SHARED + 0x40,
	OPTION_MIN_TIME,
	OPTION_DEPTH,
	OPTION_TIME,
	OPTION_COMPENSATE,
	OPTION_NO_COMPENSATE,
	OPTION_SOURCE,
	OPTION_INSTR_MAP,
	OPTION_TAIL_CALLS,
	OPTION_READING_WHERE,
};

/* The second has the first, and -i. */
extern const struct option_row narrowing_options[], reading_options[];

struct reading {
	const char **paths; /* see reading_add_path(); it ends with NULL */
	struct calls_options options;
	bool asked_to_compensate;
	bool with_source; /* --source: show each function's file and line */

	/* Between reading_open() and reading_close(). */
	const char *path;	 /* of the recording, or of a log that is read alone */
	const char **instr_maps; /* it ends with NULL */
	struct source *source;
	struct recording *recording;

	bool *shown;	    /* private: by id, what -f chose */
	struct where where; /* private */
};

/* How it starts for a verb that sums or compares, rather than zeroed. */
#define SUMMING_READING { .options.compensate = true }

/* Returns false if @option is none of reading_options. */
bool reading_option(struct reading *reading, int option, const char *argument);

/* As -i does. Of several inputs, all but one must be XRay logs. */
void reading_add_path(struct reading *reading, const char *path);

/* A usage error if operands are left, which points to -i or -f. */
void reading_expect_no_operands(int argc, char **argv);

/* Opens the input and resolves -f, or ends the program. */
void reading_open(struct reading *reading);
/* For two inputs, copy the struct before this and add each one's paths; reading_close() each. */
void reading_open_pair(struct reading *first, struct reading *second);

/*
 * The functions that a NAME on the command line stands for, as an array that has an
 * element for any id, for the caller to free. Ends the program if there are none.
 */
bool *reading_resolve(const struct reading *reading, const char *name);

/* Warns of losses and damage, frees the input, and returns the exit status. */
int reading_close(struct reading *reading);

#endif
