/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where chunks come from: xtrace.data, another tool's log, or a running recording.
 *
 * A source has strands, each a sequence of chunks in the order of time. In a
 * recording a strand is a CPU. What record.h says of a CPU (its current task, its
 * sequence numbers, its losses) is taken of the strand, so a log that is kept by
 * thread can have a strand a thread, and begin a new chunk where the CPU changes.
 * A strand's first chunk, and one that follows a gap, names its task in the header.
 */
#ifndef XTRACE_FILE_SOURCE_H
#define XTRACE_FILE_SOURCE_H

#include <xtrace/record.h>

#include "file/recording.h"

struct source;

/* Stands for chunks that follow each other, from its own sequence number on. Its size has no limit. */
struct chunk_run {
	struct xtrace_chunk *chunk;
	uint64_t last_sequence;
};

/* What a source that can skip ahead adds. Its cursors may be used by different threads. */
struct skipping_ops {
	/*
	 * In place of the next chunks, their outline (file/outline.h), if they all lie before
	 * @clock. It is good until the next call with this cursor. Once this has given NULL, or
	 * next_chunk() has been called, it gives NULL.
	 */
	const struct chunk_run *(*next_outline)(struct source *source, void *cursor,
						uint64_t clock);
	/* Makes outlines ahead of time, on all CPUs. No other thread may use the source meanwhile. */
	void (*prepare)(struct source *source, uint64_t clock);
	/* About how many records lie before @clock. */
	double (*records_before)(const struct source *source, uint64_t clock);
};

struct source_ops {
	/* A place at the start of @strand. Several may be open on one strand at once. */
	void *(*open_strand)(struct source *source, unsigned int strand);
	/*
	 * The next chunk, good until the next call with this cursor, or NULL if there is
	 * none (yet). Its size must be sound, and no record may run past it.
	 */
	const struct xtrace_chunk *(*next_chunk)(struct source *source, void *cursor);
	void (*close_strand)(struct source *source, void *cursor);
	/* Frees the source and its recording. */
	void (*close)(struct source *source);
};

struct source {
	const struct source_ops *ops;
	const struct skipping_ops *skipping; /* or NULL */
	size_t cursors_memory;		     /* with @skipping: for a cursor on each strand */
	struct recording *recording;
	unsigned int nr_strands;
	/* It is known to hold no OFF, the one record that reaches into other strands' open calls. */
	bool strands_are_independent;
	/* What tracing added to a call on average, as of the last whole pass. */
	uint64_t mean_cost_ps;
	/* The first thing found wrong, as a phrase with its offset; empty if nothing was. */
	char damage[160];
};

/* Notes that the input is cut short or damaged, and that reading goes on with the rest. */
void source_damaged(struct source *source, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif
