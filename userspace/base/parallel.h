/* SPDX-License-Identifier: GPL-2.0 */
/* Work that is spread over the CPUs. */
#ifndef XTRACE_BASE_PARALLEL_H
#define XTRACE_BASE_PARALLEL_H

#include <stddef.h>

#define MOST_THREADS 64

/* $XTRACE_THREADS; or else one for each CPU that we may use, but no more than @useful. */
unsigned int parallel_threads(size_t useful);

/*
 * Calls @work for each index below @count, on up to @threads threads, and waits for them.
 * The caller is one of those, and takes index 0.
 */
void parallel_for(size_t count, unsigned int threads, void (*work)(void *context, size_t index),
		  void *context);

#endif
