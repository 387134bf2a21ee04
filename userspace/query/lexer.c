// SPDX-License-Identifier: GPL-2.0
#include "query/lexer.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "base/parse.h"

#define NO_BREAK_SPACE "\u00a0"

static bool is_in_word(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_';
}

static bool begins_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

static const char *skip_space(const char *at)
{
	while (isspace((unsigned char)*at) || begins_with(at, NO_BREAK_SPACE))
		at += *at & 0x80 ? strlen(NO_BREAK_SPACE) : 1;
	return at;
}

/* As in C, or a size, or a time in nanoseconds. */
static uint64_t number_of(const struct token *token, struct failure *failure)
{
	const char *text = token->text;
	uint64_t number;
	char *end;

	errno = 0;
	number = strtoull(text, &end, 0);
	if (!errno && !end[strspn(end, "uUlL")])
		return number;
	if (!errno &&
	    (islower((unsigned char)text[strlen(text) - 1]) && parse_duration(text, &number)))
		return number;
	if (!errno && parse_size(text, &number))
		return number;
	fail(failure, token->at, "%s is no number of 64 bits, such as 42, 0x2a, 64K or 5ms", text);
}

static char escaped(const char *at, struct failure *failure)
{
	static const char letters[] = "nt\\\"'", meanings[] = "\n\t\\\"'";
	const char *found = *at ? strchr(letters, *at) : NULL;

	if (!found)
		fail(failure, at - 1, "the escapes are \\n, \\t, \\\\ and \\\"");
	return meanings[found - letters];
}

static void read_string(struct token *token, const char *const quotes[2], struct obstack *arena,
			struct failure *failure)
{
	const char *at = token->at + strlen(quotes[0]);
	char *text = arena_allocate(arena, strlen(at) + 1);

	token->kind = TOKEN_STRING;
	token->text = text;
	for (; !begins_with(at, quotes[1]); at++) {
		if (!*at)
			fail(failure, token->at, "this string has no end");
		*text++ = *at == '\\' ? escaped(++at, failure) : *at;
	}
	token->end = at + strlen(quotes[1]);
}

struct token token_read(const char *from, struct obstack *arena, struct failure *failure)
{
	static const char *const signs[] = { "->", "==", "!=", "<=", ">=", "&&", "||", "<<",
					     "!~", "<",	 ">",  "!",  "~",  "&",	 "|",  "*",
					     "-",  ".",	 ",",  "=",  "(",  ")",	 "[",  "]" };
	static const char *const quotes[][2] = { { "\"", "\"" },
						 { "'", "'" },
						 { "\u201c", "\u201d" } };
	struct token token = { .at = skip_space(from), .text = "" };

	token.end = token.at;
	if (!*token.at)
		return token;
	if (is_in_word(*token.at)) {
		token.kind = isdigit((unsigned char)*token.at) ? TOKEN_NUMBER : TOKEN_NAME;
		while (is_in_word(*token.end) || (token.kind == TOKEN_NUMBER && *token.end == '.'))
			token.end++;
		token.text = arena_copy_bytes(arena, token.at, token.end - token.at);
		if (token.kind == TOKEN_NUMBER)
			token.number = number_of(&token, failure);
		return token;
	}
	for (size_t i = 0; i < ARRAY_SIZE(quotes); i++) {
		if (begins_with(token.at, quotes[i][0])) {
			read_string(&token, quotes[i], arena, failure);
			return token;
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (begins_with(token.at, signs[i]))
			return (struct token){ TOKEN_SIGN, token.at, token.at + strlen(signs[i]),
					       signs[i] };
	fail(failure, token.at, "this has no meaning in an expression");
}
