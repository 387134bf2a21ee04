/* SPDX-License-Identifier: GPL-2.0 */
/* Makes a plan from expressions. operand.c does the values, and compiler.c what is done with them. */
#ifndef XTRACE_QUERY_COMPILER_H
#define XTRACE_QUERY_COMPILER_H

#include "query/syntax.h"
#include "query/types.h"

/* Zero it, and set the first three. A mistake leads to @failure. */
struct compiler {
	struct failure *failure;
	struct scope scope;
	const struct prototype *prototype; /* or NULL */

	const struct parameter *subject; /* if set, what the name "it" stands for */
	name_fn *offer;			 /* if set, is told of all that an unknown name might be */
	void *offer_context;

	struct xtrace_plan plan;
	unsigned int patterns_size, nr_texts;
};

/* All conditions must hold, and come before any value. */
void compile_condition(struct compiler *compiler, const struct node *node);
/* The result lacks a name. */
struct parameter compile_value(struct compiler *compiler, const struct node *node);

/* For those two. The steps for an operand are emitted as far as its place says. */
enum place {
	PLACE_CONSTANT, /* it is @number */
	PLACE_ARGUMENT, /* it lies in the argument words, from @bit_offset on */
	PLACE_MEMORY,	/* it lies that many bits beyond where the plan's value points */
	PLACE_VALUE,
	PLACE_TEXT,
};

struct operand {
	enum place place;
	struct ctype type;
	int64_t number, bit_offset;
	uint32_t bit_size; /* of a bit field, else 0 */
	const char *at;
};

struct xtrace_step *emit(struct compiler *compiler, const char *at, struct xtrace_step step);
struct operand evaluate(struct compiler *compiler, const struct node *node);
/* Brings a number or a pointer into the plan's value, and a string into its text. */
void fetch(struct compiler *compiler, struct operand *operand);
void fetch_text(struct compiler *compiler, struct operand *operand);
bool holds_characters(const struct operand *operand);

#endif
