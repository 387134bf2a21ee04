/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_QUERY_LEXER_H
#define XTRACE_QUERY_LEXER_H

#include "query/syntax.h"

enum token_kind {
	TOKEN_END,
	TOKEN_NUMBER,
	TOKEN_STRING,
	TOKEN_NAME,
	TOKEN_SIGN,
};

struct token {
	enum token_kind kind;
	const char *at, *end;
	const char *text; /* of a name or a sign; of a string, without its quotes and escapes */
	uint64_t number;
};

/* The token that begins at @from, or after the white space there. */
struct token token_read(const char *from, struct obstack *arena, struct failure *failure);

#endif
