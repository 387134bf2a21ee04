/* SPDX-License-Identifier: GPL-2.0 */
/* Gathers many short pieces of output, at less cost than stdio's for each. */
#ifndef XTRACE_BASE_SPOOL_H
#define XTRACE_BASE_SPOOL_H

#include <stdio.h>

#include "base/digits.h"

#define SPOOL_SIZE 65536

/* So that the length of a literal text is a constant. */
#define SPOOL_INLINE static inline __attribute__((always_inline))

struct spool {
	FILE *out;
	size_t length;
	char text[SPOOL_SIZE];
};

struct spool *spool_open(FILE *out);
void spool_close(struct spool *spool);

/* Hands what it holds to its file, which can then be printed to. */
FILE *spool_file(struct spool *spool);

/* Where up to @size bytes, at most SPOOL_SIZE, may be written; spool_advance() says how many were. */
static inline char *spool_room(struct spool *spool, size_t size)
{
	if (size > SPOOL_SIZE - spool->length)
		spool_file(spool);
	return spool->text + spool->length;
}

static inline void spool_advance(struct spool *spool, const char *end)
{
	spool->length = end - spool->text;
}

SPOOL_INLINE void spool_bytes(struct spool *spool, const void *bytes, size_t size)
{
	if (size <= SPOOL_SIZE)
		spool_advance(spool, mempcpy(spool_room(spool, size), bytes, size));
	else
		fwrite(bytes, size, 1, spool_file(spool));
}

SPOOL_INLINE void spool_text(struct spool *spool, const char *text)
{
	spool_bytes(spool, text, strlen(text));
}

/* @before, and then the number. */
SPOOL_INLINE void spool_number(struct spool *spool, const char *before, uint64_t number)
{
	spool_text(spool, before);
	spool_advance(spool, digits_of(spool_room(spool, DIGITS_SIZE), number));
}

/* As text_print_json() and text_print_csv(). */
void spool_json(struct spool *spool, const char *text);
void spool_csv(struct spool *spool, const char *text);

#endif
