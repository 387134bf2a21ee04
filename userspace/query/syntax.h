/* SPDX-License-Identifier: GPL-2.0 */
/* The language of --value and --where, as a tree. It knows no types. */
#ifndef XTRACE_QUERY_SYNTAX_H
#define XTRACE_QUERY_SYNTAX_H

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>
#include <xtrace/plan.h>

#include "base/arena.h"
#include "base/message.h"

#define CLAUSE_MAX_LENGTH 1024
#define CLAUSE_MAX_DEPTH 32

enum node_kind {
	NODE_NUMBER,
	NODE_STRING,
	NODE_NAME,
	/* Of @left. */
	NODE_FIELD, /* . and -> */
	NODE_DEREFERENCE,
	NODE_ADDRESS,
	NODE_NEGATE,
	NODE_COMPLEMENT,
	NODE_CAST, /* to the type @text, with @number stars */
	NODE_CALL,
	NODE_NOT,
	/* Of @left and @right. */
	NODE_INDEX,
	NODE_SHIFT,
	NODE_MASK,
	NODE_UNION,
	NODE_COMPARE, /* true for the outcomes in @number: XTRACE_STEP_LESS and so on */
	NODE_GLOB,
	NODE_AND,
	NODE_OR,
};

struct node {
	enum node_kind kind;
	const char *at; /* in the clause's text */
	const struct node *left, *right;
	const char *text;
	uint64_t number;
	unsigned int depth;
};

struct named_node {
	const char *name;
	const struct node *node;
};

/* 'FUNCTIONS: CONDITION', or 'FUNCTIONS: [NAME =] EXPRESSION, ...' */
struct clause {
	const char *option, *text;
	const char *functions;
	const struct node *condition;
	struct named_node values[XTRACE_MAX_VALUES];
	unsigned int nr_values;
	struct obstack arena;
};

/* Where a mistake in a clause leads. Set @escape with setjmp(). */
struct failure {
	jmp_buf escape;
	const struct clause *clause;
	const char *at;
	char message[1024];
};

NORETURN void fail(struct failure *failure, const char *at, const char *format, ...) PRINTF_LIKE(3);
/* Shows the clause, and points at the place. */
NORETURN void failure_die(const struct failure *failure);

/*
 * @option is "--where" or "--value", and must outlive the clause. On a mistake, @failure's
 * clause is still the caller's to free.
 */
struct clause *clause_parse(const char *option, const char *text, struct failure *failure);
/* The same, but a mistake ends the program. */
struct clause *clause_of_option(const char *option, const char *text);
void clause_free(struct clause *clause);

/* The length of "FUNCTIONS:", or 0 if @text has no such start. */
size_t clause_head_length(const char *text);

#endif
