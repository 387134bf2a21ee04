/* SPDX-License-Identifier: GPL-2.0 */
/* Makes one source of a recording and of the XRay logs of the programs that it watched. */
#ifndef XTRACE_DECODE_PROGRAM_JOIN_H
#define XTRACE_DECODE_PROGRAM_JOIN_H

#include "decode/program/log.h"

struct joining {
	struct source *kernel;
	const char *name; /* of @kernel */
	struct program_log *logs;
	size_t nr_logs;
};

/* Takes over @joining's kernel; or returns NULL, after a message that says which log is amiss. */
struct source *join_logs(struct joining *joining);
/* Closes the sources that it still has. */
void joining_free(struct joining *joining);

#endif
