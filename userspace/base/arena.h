/* SPDX-License-Identifier: GPL-2.0 */
/* glibc's obstack, for many small things that are freed together. */
#ifndef XTRACE_BASE_ARENA_H
#define XTRACE_BASE_ARENA_H

#include <obstack.h>
#include <stddef.h>

/* obstack_free(arena, NULL) frees it all. */
void arena_init(struct obstack *arena);
/* Zeroed. */
void *arena_allocate(struct obstack *arena, size_t size);
/* With a NUL after them. */
char *arena_copy_bytes(struct obstack *arena, const void *bytes, size_t size);
/* NULL for NULL. */
const char *arena_copy_string(struct obstack *arena, const char *text);

#endif
