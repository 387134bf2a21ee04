/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_CALLS_FAST_H
#define XTRACE_CALLS_FAST_H

#include "calls/pairing.h"

/* Takes those of the current strand's next records that it can, and returns how many. */
size_t fast_take(struct calls *calls);

#endif
