/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A recording in progress: its engine, its command, and what is known of its functions.
 * What becomes of the chunks is the user's business: a file, or a live table.
 */
#ifndef XTRACE_RECORD_SESSION_H
#define XTRACE_RECORD_SESSION_H

#include "record/callers.h"
#include "record/command.h"
#include "record/describe.h"
#include "record/dropped.h"
#include "record/ending.h"
#include "record/options.h"

/* Its user zeroes it, and sets the first three. */
struct session {
	void (*take_chunk)(struct session *session, const struct xtrace_chunk *chunk);
	bool outlives_process; /* nothing ends it: not the command's end, nor a signal */
	bool keeps_stdout;     /* the command's goes to standard error instead */

	struct engine *engine;
	struct recording *recording;
	struct dropped dropped;

	/* Private. */
	struct engine_sink sink;
	const struct record_options *options;
	struct engine_request request;
	struct catalog *catalog; /* that the request was made from */
	struct describer describer;
	struct query *query, noted_query; /* the options', or a flight recorder's own */
	struct callers callers;
	struct command command;
	struct ending *ending;
};

/* Sets all up and starts recording. It ends the program if it cannot. */
void session_start(struct session *session, const struct record_options *options);
/* Then lets the command run, if there is one, and the --duration begin. */
void session_run(struct session *session);
/* Instead of those: joins a flight recorder. */
void session_attach(struct session *session, const struct record_options *options, uint32_t id);

/* Waits for the engine, for @input (or -1), or @timeout. Returns false once it is time to stop. */
bool session_wait(struct session *session, int input, uint64_t timeout);
void session_drain(struct session *session, bool flush);
/* Stops the recording, and drains all that is left. */
void session_stop(struct session *session);
/* Ends a command that is still running, and disregards its status. */
void session_end_command(struct session *session);
/* Undoes it all, then waits for the command. Returns the command's exit status, or 0. */
int session_close(struct session *session);

#endif
