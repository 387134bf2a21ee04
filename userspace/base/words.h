/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_BASE_WORDS_H
#define XTRACE_BASE_WORDS_H

#include <stdbool.h>

/* Whether a line of the file that starts with @prefix has @word in it, between spaces. */
bool file_has_word(const char *path, const char *prefix, const char *word);

#endif
