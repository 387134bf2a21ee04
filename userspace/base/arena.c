// SPDX-License-Identifier: GPL-2.0
#include "base/arena.h"

#include <string.h>

#include "base/memory.h"

#define CHUNK_SIZE (64 << 10)

void arena_init(struct obstack *arena)
{
	obstack_specify_allocation(arena, CHUNK_SIZE, sizeof(long long), xmalloc, free);
}

/* glibc's macro aligns an address by adding it to a null pointer. */
__attribute__((no_sanitize("pointer-overflow"))) void *arena_allocate(struct obstack *arena,
								      size_t size)
{
	return memset(obstack_alloc(arena, size), 0, size);
}

const char *arena_copy_string(struct obstack *arena, const char *text)
{
	size_t size = text ? strlen(text) + 1 : 0;

	return text ? memcpy(arena_allocate(arena, size), text, size) : NULL;
}
