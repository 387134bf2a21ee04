/* SPDX-License-Identifier: GPL-2.0 */
/* Allocation that succeeds or ends the program, and arrays that grow. */
#ifndef XTRACE_BASE_MEMORY_H
#define XTRACE_BASE_MEMORY_H

#include <stddef.h>
#include <stdlib.h>
#include <sys/param.h> /* MIN, MAX */

#include "base/message.h"

#ifndef ARRAY_SIZE /* the kselftest harness has it too */
#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#endif
#define container_of(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))

#define NEVER_NULL __attribute__((returns_nonnull))

NEVER_NULL void *xmalloc(size_t size);
NEVER_NULL void *xcalloc(size_t count, size_t size);
NEVER_NULL void *xreallocarray(void *array, size_t count, size_t size);
NEVER_NULL void *xmemdup(const void *data, size_t size);
NEVER_NULL char *xstrdup(const char *text);
NEVER_NULL char *xstrndup(const char *text, size_t length);
NEVER_NULL char *xasprintf(const char *format, ...) PRINTF_LIKE(1);

NEVER_NULL void *array_grow(void *array, size_t count, size_t size);

/*
 * Appends a zeroed element to @array, adds one to @count, and gives the element's
 * address. The array starts as NULL and grows only in this way; it may move.
 */
#define ARRAY_APPEND(array, count) \
	((array) = array_grow(array, count, sizeof(*(array))), &(array)[(count)++])

#endif
