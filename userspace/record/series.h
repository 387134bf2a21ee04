/* SPDX-License-Identifier: GPL-2.0 */
/* The files of --switch-output: PATH.YYYYMMDDHHMMSSmmm, by UTC. Those of earlier runs count too. */
#ifndef XTRACE_RECORD_SERIES_H
#define XTRACE_RECORD_SERIES_H

#include <stdint.h>

struct series_bound {
	uint64_t bytes;
	uint64_t files; /* 0 for any number */
};

/* A name that no file has, for the caller to free. */
char *series_next(const char *path);
/* Removes the oldest until the rest keep to @bound, but never @newest. */
void series_prune(const char *path, const char *newest, struct series_bound bound);

#endif
