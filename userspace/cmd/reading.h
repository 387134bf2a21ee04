/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What every verb that reads a recording does:
 *
 *	struct reading reading = {};
 *
 *	while ((option = next_option(argc, argv, options)) != -1)
 *		if (!reading_option(&reading, option, optarg))
 *			... the verb's own ...
 *	reading_open(&reading);
 *	calls_read(reading.source, &reading.options, &ops, context);
 *	return reading_close(&reading);
 */
#ifndef XTRACE_CMD_READING_H
#define XTRACE_CMD_READING_H

#include "calls/calls.h"
#include "cmd/verb.h"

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
};

/* clang-format off */
#define INPUT_OPTION { "input", required_argument, NULL, 'i' }
#define NARROWING_OPTIONS \
	{ "functions", required_argument, NULL, 'f' }, \
	{ "exclude", required_argument, NULL, 'x' }, \
	{ "list", required_argument, NULL, OPTION_READING_LIST }, \
	{ "pid", required_argument, NULL, 'p' }, \
	{ "min-time", required_argument, NULL, OPTION_MIN_TIME }, \
	{ "depth", required_argument, NULL, OPTION_DEPTH }, \
	{ "time", required_argument, NULL, OPTION_TIME }, \
	{ "compensate", no_argument, NULL, OPTION_COMPENSATE }, \
	{ "no-compensate", no_argument, NULL, OPTION_NO_COMPENSATE }, \
	{ "source", optional_argument, NULL, OPTION_SOURCE }, \
	{ "instr-map", required_argument, NULL, OPTION_INSTR_MAP }, \
	{ "tail-calls", required_argument, NULL, OPTION_TAIL_CALLS }
#define READING_OPTIONS INPUT_OPTION, NARROWING_OPTIONS

#define INPUT_HELP \
	"  -i, --input FILE      the recording, or an XRay log (default: xtrace.data)\n"
#define NARROWING_HELP \
	"  -f, --functions SELECTION  only these functions; also --list FILE\n" \
	"  -x, --exclude PATTERN leave these functions out\n" \
	"  -p, --pid PID,...     only these processes or threads\n" \
	"      --min-time TIME   only calls that last this long, such as 100us\n" \
	"      --depth N         only the outermost N levels\n" \
	"      --time FROM,TO    only this part, counted from the start: 1.5s,2s\n" \
	"      --no-compensate   give the clock's times, with the tracer's own cost in them\n" \
	"      --compensate      take that cost out: the default, except in timelines\n" \
	"      --source[=PATH]   add file and line, from a debug vmlinux or module\n" \
	"      --instr-map BINARY  where an XRay log's function names come from\n" \
	"      --tail-calls nest|split  end a call with its tail callee, or at the jump\n"
#define READING_HELP INPUT_HELP NARROWING_HELP
/* clang-format on */

struct reading {
	const char *path; /* NULL for the default */
	struct calls_options options;
	const char *instr_map;
	bool asked_to_compensate;
	bool with_source; /* --source: show each function's file and line */

	/* Between reading_open() and reading_close(). */
	struct source *source;
	struct recording *recording;

	bool *shown; /* private: by id, what -f chose */
};

/* How it starts for a verb that sums or compares, rather than zeroed. */
#define SUMMING_READING { .options.compensate = true }

/* Returns false if @option is none of READING_OPTIONS. */
bool reading_option(struct reading *reading, int option, const char *argument);

/* A usage error if operands are left, which points to -i or -f. */
void reading_expect_no_operands(int argc, char **argv);

/* Opens the input and resolves -f, or ends the program. */
void reading_open(struct reading *reading);
/* For two inputs, copy the struct before this and set each one's @path; reading_close() each. */
void reading_open_pair(struct reading *first, struct reading *second);

/*
 * The functions that a NAME on the command line stands for, as an array that has an
 * element for any id, for the caller to free. Ends the program if there are none.
 */
bool *reading_resolve(const struct reading *reading, const char *name);

/* Warns of losses and damage, frees the input, and returns the exit status. */
int reading_close(struct reading *reading);

#endif
