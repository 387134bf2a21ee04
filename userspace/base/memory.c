// SPDX-License-Identifier: GPL-2.0
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Not die(), which allocates to escape its message. */
static void *checked(void *memory)
{
	if (memory)
		return memory;
	fputs("xtracectl: error: out of memory\n", stderr);
	exit(STATUS_FAILED);
}

void *xmalloc(size_t size)
{
	return checked(malloc(size ?: 1));
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ?: 1, size ?: 1));
}

void *xreallocarray(void *array, size_t count, size_t size)
{
	return checked(reallocarray(array, count ?: 1, size ?: 1));
}

void *xmemdup(const void *data, size_t size)
{
	return size ? memcpy(xmalloc(size), data, size) : xmalloc(0);
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

char *xstrndup(const char *text, size_t length)
{
	return checked(strndup(text, length));
}

char *xasprintf(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	return checked(length < 0 ? NULL : text);
}

/* The capacity need not be stored: it is the count, rounded up to a power of two. */
void *array_grow(void *array, size_t count, size_t size)
{
	if (!(count & (count - 1)))
		array = xreallocarray(array, count ? 2 * count : 1, size);
	memset((char *)array + count * size, 0, size);
	return array;
}
