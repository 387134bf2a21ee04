/* SPDX-License-Identifier: GPL-2.0 */
/* One vmlinux or module with DWARF in it. */
#ifndef XTRACE_SYMBOLS_DEBUG_FILE_H
#define XTRACE_SYMBOLS_DEBUG_FILE_H

#include "symbols/source.h"

struct debug_file;

/* On failure it sets @problem and returns NULL. */
struct debug_file *debug_file_open(const char *path, const char **problem);
void debug_file_close(struct debug_file *file);
const void *debug_file_build_id(const struct debug_file *file, size_t *size);
const struct source_line *debug_file_find(struct debug_file *file, const struct symbol *symbol);
struct signature debug_file_signature(struct debug_file *file, const struct symbol *symbol);
/* It looks first in the source file of @function, which may be NULL. */
struct signature debug_file_type(struct debug_file *file, const struct symbol *function,
				 unsigned int kind, const char *name);

#endif
