/* SPDX-License-Identifier: GPL-2.0 */
/* glibc's obstack, for many small things that are freed together. */
#ifndef XTRACE_BASE_ARENA_H
#define XTRACE_BASE_ARENA_H

#include <obstack.h>

#include "base/memory.h"

#define ARENA_CHUNK_SIZE (64 << 10)

/* obstack_free(arena, NULL) frees it all. */
static inline void arena_init(struct obstack *arena)
{
	obstack_specify_allocation(arena, ARENA_CHUNK_SIZE, sizeof(long long), xmalloc, free);
}

#endif
