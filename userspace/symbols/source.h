/* SPDX-License-Identifier: GPL-2.0 */
/* Where and how functions are defined, from the DWARF of a debug vmlinux and of modules. */
#ifndef XTRACE_SYMBOLS_SOURCE_H
#define XTRACE_SYMBOLS_SOURCE_H

#include "symbols/btf_types.h"
#include "symbols/catalog.h"

#define SOURCE_REMEDY \
	"install the kernel's -dbg package, or give a debug vmlinux or .ko with --source=PATH"

struct source_line {
	const char *path; /* as the compiler gave it */
	const char *file; /* the end of @path: from the directory that it was built in */
	unsigned int line;
	bool reshaped; /* the compiler has, or may have, changed its parameters or its result */
};

/* A vmlinux, a .ko or a directory of them, to be tried before what is installed. */
void source_add_path(const char *path);
/* For a recording's kernel, instead of the running one. Call it before source_find(). */
void source_set_release(const char *release);
/* NULL if no debug information is found, or if it is another build's. */
const struct source_line *source_find(const struct symbol *symbol);
/* None for a clone either, whose parameters the compiler has changed. */
struct signature source_signature(const struct symbol *symbol);
/*
 * The type of that BTF_KIND and name, as @function's source file has it; else, or with @anywhere,
 * as any file of its module does; else the core's.
 */
struct signature source_type(const struct symbol *function, unsigned int kind, const char *name,
			     bool anywhere);

#endif
