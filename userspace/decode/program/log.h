/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A program's XRay log, on its way into a recording. Each file calls only those below it:
 *
 *   join.c     refuses a log that does not belong, and names its functions
 *   splice.c   the source that reads the recording with the placed records among its own
 *   place.c    gives each of the log's records to the CPU that then ran its thread
 *   placed.c   keeps them in a temporary file
 *   thread.c   goes through one thread's records
 */
#ifndef XTRACE_DECODE_PROGRAM_LOG_H
#define XTRACE_DECODE_PROGRAM_LOG_H

#include "file/source.h"

/* A record that the recording shows cannot have been logged. */
struct conflict {
	const char
		*state; /* "off its CPU", as the recording has the thread; NULL if there is none */
	uint32_t tid;
	uint64_t clock;
};

struct program_log {
	const char *name;
	const char *instr_map; /* or NULL */
	struct source *source;
	/* By the log's function id: a number that is the same in all logs of one binary. */
	uint32_t *numbers;

	/* What placing finds. */
	bool is_seen;	      /* the recording has one of its threads */
	bool is_placed;	      /* and has it in one of its calls */
	uint64_t nr_left_out; /* calls that ran while their thread was not watched */
	struct conflict conflict;
};

#endif
