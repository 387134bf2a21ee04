/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An engine makes one recording, and hands it over as chunks (xtrace/record.h).
 *
 *   catalog, open, start, { poll fd, drain }, stop, drain, close
 *
 * An operation that fails says why with die(). The kernel undoes the rest when the
 * process ends.
 */
#ifndef XTRACE_ENGINE_ENGINE_H
#define XTRACE_ENGINE_ENGINE_H

#include <xtrace/device.h>
#include <xtrace/record.h>

#include "symbols/selection.h"

struct requested_tracepoint {
	const char *name; /* without its system */
	struct xtrace_plan *plan;
};

struct engine_request {
	struct xtrace_config config; /* its addresses are this process's own */
	struct choices choices;
	struct xtrace_trigger *triggers;
	size_t nr_triggers;
	struct requested_tracepoint *tracepoints;
	size_t nr_tracepoints;
};

/* Where an engine delivers. Nothing that it passes outlasts the call. */
struct engine_sink {
	/* For each function, before any chunk that has its id; again if its flags change. */
	void (*function)(struct engine_sink *sink, const struct choice *function);
	/* Each CPU's chunks come in order. */
	void (*chunk)(struct engine_sink *sink, const struct xtrace_chunk *chunk);
};

/* An engine's own state embeds this. */
struct engine {
	const struct engine_ops *ops;
	int fd; /* polls readable when drain() is due */

	/* As of the last start(), drain() or stop(). */
	struct xtrace_info info;
	uint64_t lost;	       /* records, on all CPUs */
	uint64_t missed;       /* those of @lost that larger buffers would not have saved */
	uint64_t unhooked;     /* calls that found no return hook */
	unsigned int triggers; /* how many have fired */
	bool stopped;	       /* by stop(), or by its last trigger */
};

/* What an engine can do besides recording a fixed selection with the monotonic clock. */
enum engine_ability {
	ENGINE_ENABLES = 1 << 0, /* it has a global selection, and waits for later modules */
	ENGINE_TRIGGERS = 1 << 1,
	ENGINE_BUDGET = 1 << 2,
	ENGINE_COUNTER = 1 << 3, /* it can read the CPU's counter */
};

struct engine_ops {
	const char *name; /* as in --engine, and in the file */
	unsigned int abilities;
	const char *lack; /* ends the sentence "--trigger needs ...", for what it cannot do */

	/* The size of a CPU's buffer where -m gives none, for so many functions. */
	uint64_t (*default_buffer_size)(const struct xtrace_config *config, size_t functions);
	/* With ENGINE_ENABLES: the size of the global selection. */
	void (*count_enabled)(size_t *functions, size_t *rules);

	/* Every function of the running kernel, with those it refuses. The caller frees it. */
	struct catalog *(*catalog)(void);
	/*
	 * Sets everything up, but logs nothing yet. It shows
	 * progress(), and returns NULL if interrupted(). @request outlives the engine.
	 */
	struct engine *(*open)(const struct engine_request *request);
	void (*start)(struct engine *engine);
	/*
	 * Delivers the chunks that are whole, or with @flush all that has been logged
	 * so far. It returns even if the kernel logs faster than the sink takes them.
	 */
	void (*drain)(struct engine *engine, struct engine_sink *sink, bool flush);
	/* Logs no more. The next drain() delivers all that is left. */
	void (*stop)(struct engine *engine);

	/*
	 * Logs no more, and restores the kernel. It alone may be called from another thread, while
	 * the sink is stuck. stop() and drain() still follow.
	 */
	void (*halt)(struct engine *engine);
	void (*close)(struct engine *engine);
};

#endif
