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

char *arena_copy_bytes(struct obstack *arena, const void *bytes, size_t size)
{
	return memcpy(arena_allocate(arena, size + 1), bytes, size);
}

const char *arena_copy_string(struct obstack *arena, const char *text)
{
	return text ? arena_copy_bytes(arena, text, strlen(text)) : NULL;
}
