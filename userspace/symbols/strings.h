/* SPDX-License-Identifier: GPL-2.0 */
/* Which of a function's pointers to char are read as strings, and how far. */
#ifndef XTRACE_SYMBOLS_STRINGS_H
#define XTRACE_SYMBOLS_STRINGS_H

#include <bpf/btf.h>

#include "arch/prototype.h"

#define NO_LENGTH (-1)

/*
 * The type to read parameter @index of the function @name as, or NULL. @length gets the index of
 * its length.
 */
const struct value_type *parameter_as_string(const struct btf *btf, const struct btf_type *function,
					     const char *name, int index, int *length);

/* The same for its result. */
const struct value_type *result_as_string(const struct btf *btf, const struct btf_type *function,
					  const char *name);

#endif
