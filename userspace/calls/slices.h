/* SPDX-License-Identifier: GPL-2.0 */
/* A pass that several threads make together. */
#ifndef XTRACE_CALLS_SLICES_H
#define XTRACE_CALLS_SLICES_H

#include "calls/pairing.h"

/* How many are worth it; 1 if the source or the consumer allows no more. */
unsigned int slices_count(const struct calls *first);

/*
 * Takes @first, which has just been started, to the end of its range. Returns the pass that
 * has got there, in its place, with the state that @first would have had.
 */
struct calls *slices_run(struct calls *first, unsigned int count);

#endif
