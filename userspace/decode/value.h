/* SPDX-License-Identifier: GPL-2.0 */
/* Arguments and results: from captured words and stored types to values. */
#ifndef XTRACE_DECODE_VALUE_H
#define XTRACE_DECODE_VALUE_H

#include <stdio.h>
#include <xtrace/record.h>

#include "base/errors.h"
#include "file/recording.h"

/* A copy of an ARGS, RESULT or VALUES record and its STRINGs. A STACK may follow, or stand for, the last. */
struct capture {
	unsigned int nr_slots;
	unsigned int word_size; /* as in struct recording_arch */
	struct xtrace_record records[];
};

static inline size_t capture_size(unsigned int nr_slots)
{
	return sizeof(struct capture) + nr_slots * sizeof(struct xtrace_record);
}

/* One argument, result or field. It borrows from its function and its capture. */
struct value {
	const char *name;
	const struct value_type *type; /* NULL for an untyped register */
	bool captured;
	bool is_result;
	uint64_t bits;	    /* of a scalar, extended as its type says */
	const char *string; /* what a TYPE_STRING points to, if that was read; no NUL ends it */
	size_t length;
	bool cut; /* the string goes on */
	const struct capture *capture;
	uint64_t bit_offset; /* in the bytes of the capture's words that count */
};

/* @capture may be NULL: then there are no arguments, and no result. */
unsigned int value_nr_arguments(const struct recording *recording,
				const struct recorded_function *function,
				const struct capture *capture);
struct value value_argument(const struct recorded_function *function, const struct capture *capture,
			    unsigned int index);
/* Of what the plan of a function or tracepoint has logged. @planned may be NULL. */
struct value value_planned(const struct recorded_function *function, const struct capture *planned,
			   const struct parameter *parameter);
/* What explains an argument, for the caller to free; NULL if nothing does, or it was not read. */
char *value_text(const struct recorded_function *function, const struct capture *planned,
		 unsigned int index);
/* Sets @count. The innermost comes first. NULL if no stack was logged. */
const uint64_t *value_callers(const struct capture *planned, size_t *count);
/* Of a captured TYPE_STRUCT. */
struct value value_field(const struct value *whole, unsigned int index);
bool value_is_signed(const struct value *value);
/* False if there is nothing to show: no capture, or the function returns void. */
bool value_result(const struct recorded_function *function, const struct capture *capture,
		  struct value *value);

/*
 * The positive errno that a value stands for, or 0: a negative signed result, a
 * pointer made by ERR_PTR(), or an untyped result that looks like either.
 */
int value_errno(const struct value *value);

/* As C would write it, safe for a terminal: 3, -ENOENT, "/etc", {a = 1}, ? if not captured. */
void value_print(FILE *out, const struct value *value);
/* Any bytes as a C string, safe for a terminal; and as a JSON one. */
void bytes_print(FILE *out, const char *bytes, size_t length, bool cut);
void bytes_print_json(FILE *out, const char *bytes, size_t length);
/* The bare value: a number, a boolean, a string, an object of fields, or null. */
void value_print_json(FILE *out, const struct value *value);
/* The name of an enumerator or an errno, or NULL. */
const char *value_symbol(const struct value *value);

#endif
