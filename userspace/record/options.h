/* SPDX-License-Identifier: GPL-2.0 */
/* What the user asked to have recorded, and the request to an engine that it comes to. */
#ifndef XTRACE_RECORD_OPTIONS_H
#define XTRACE_RECORD_OPTIONS_H

#include "base/parse.h"
#include "engine/engine.h"
#include "query/query.h"

struct trigger_option {
	struct selection functions;
	bool on_errno;
	uint64_t value; /* the errno, or nanoseconds */
};

/* Zeroed, it is the default. */
struct record_options {
	const char *engine;
	struct selection selection;
	struct selection under;
	struct trigger_option *triggers;
	size_t nr_triggers;
	uint32_t max_triggers;
	struct query *query; /* it is resolved when the recording starts; may be NULL */
	uint64_t min_time;

	/* Whose calls. */
	char **command; /* NULL for none */
	uint32_t *pids;
	size_t nr_pids;
	const char *cgroup;
	struct cpu_list cpus;
	bool all;

	uint64_t buffer_size;
	uint64_t duration;
	enum xtrace_clock clock;
	uint32_t max_overhead;	/* parts in a million */
	uint32_t flags;		/* XTRACE_RECORD_{FLIGHT,ARGS,OOPS,SCHEDULER,REARMS} */
	unsigned int arguments; /* with XTRACE_RECORD_ARGS: how many */
	bool source;
};

/* Whether a command is what is recorded; beside -a, -p or -G it only says for how long. */
static inline bool watches_command(const struct record_options *options)
{
	return options->command && !options->all && !options->nr_pids && !options->cgroup;
}

#endif
