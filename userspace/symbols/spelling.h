/* SPDX-License-Identifier: GPL-2.0 */
/* Patterns as other tools and the kernel's own messages spell them. */
#ifndef XTRACE_SYMBOLS_SPELLING_H
#define XTRACE_SYMBOLS_SPELLING_H

#include "symbols/selection.h"

/* The first of @stops that is in no [set] and no {alternatives}, or the end of the text. */
const char *find_outside_groups(const char *text, const char *stops);

/*
 * Sets the module, the glob and the offset of @pattern from @text. Returns NULL, or what
 * is wrong, for the caller to free.
 */
char *pattern_respell(struct pattern *pattern, const char *text);

/* The glob that means what a regular expression of Clang's does, or NULL if there is none. */
char *glob_of_regex(const char *regex);

#endif
