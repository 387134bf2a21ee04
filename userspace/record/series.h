/* SPDX-License-Identifier: GPL-2.0 */
/* The files of --switch-output: PATH.YYYYMMDDHHMMSSmmm, by UTC. Those of earlier runs count too. */
#ifndef XTRACE_RECORD_SERIES_H
#define XTRACE_RECORD_SERIES_H

#include "file/builder.h"

struct series_bound {
	uint64_t bytes;
	uint64_t files; /* 0 for any number */
};

struct series {
	const char *stem;
	struct series_bound bound;
	char *path; /* of the newest file */
	uint32_t nr_cpus;
	uint64_t *lost_before, *lost; /* by CPU: before that file, and so far */
};

/* @stem must outlive it. */
struct series *series_new(const char *stem, struct series_bound bound, uint32_t nr_cpus);
void series_free(struct series *series);

/* The path of the next file, which no other has. */
const char *series_next(struct series *series);
/* A file counts only its own losses. These give @chunk as the newest must have it, and their sum. */
const struct xtrace_chunk *series_rebase(struct series *series, const struct xtrace_chunk *chunk,
					 union chunk_buffer *room);
uint64_t series_lost(const struct series *series);
/* Removes the oldest files until the rest keep to the bound, but never the newest. */
void series_prune(const struct series *series);

#endif
