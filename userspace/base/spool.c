// SPDX-License-Identifier: GPL-2.0
#include "base/spool.h"

#include <stdbool.h>

#include "base/memory.h"
#include "base/text.h"

#define LONGEST_WORD 128

struct spool *spool_open(FILE *out)
{
	struct spool *spool = xmalloc(sizeof(*spool));

	spool->out = out;
	spool->length = 0;
	return spool;
}

FILE *spool_file(struct spool *spool)
{
	fwrite_unlocked(spool->text, 1, spool->length, spool->out);
	spool->length = 0;
	return spool->out;
}

void spool_close(struct spool *spool)
{
	spool_file(spool);
	free(spool);
}

/* Copies a text of the characters of symbols, which no format escapes. Else returns NULL. */
static char *copy_word(char *out, const char *text)
{
	static const bool in_words[256] = {
		['0' ... '9'] = true, ['A' ... 'Z'] = true, ['a' ... 'z'] = true, ['_'] = true,
		['.'] = true,	      ['/'] = true,	    [':'] = true,
	};
	size_t length = 0;

	for (; length < LONGEST_WORD && in_words[(unsigned char)text[length]]; length++)
		out[length] = text[length];
	return text[length] ? NULL : out + length;
}

void spool_json(struct spool *spool, const char *text)
{
	char *start = spool_room(spool, LONGEST_WORD + 2);
	char *end = text ? copy_word(start + 1, text) : NULL;

	if (end) {
		*start = *end = '"';
		spool_advance(spool, end + 1);
	} else {
		text_print_json(spool_file(spool), text);
	}
}

void spool_csv(struct spool *spool, const char *text)
{
	char *end = copy_word(spool_room(spool, LONGEST_WORD), text);

	if (end)
		spool_advance(spool, end);
	else
		text_print_csv(spool_file(spool), text);
}
