/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's BTF, and each module's on top of it. */
#ifndef XTRACE_SYMBOLS_BTF_H
#define XTRACE_SYMBOLS_BTF_H

#include "symbols/btf_types.h"
#include "symbols/catalog.h"

#define BTF_DIRECTORY "/sys/kernel/btf"

/* The directory to read instead of BTF_DIRECTORY. */
void btf_set_directory(const char *path);
/* NULL if the module, or CORE_MODULE, has none. It is read once, and never freed. */
const struct btf *btf_of_module(const char *module);
/* Why some BTF that was asked for is there and cannot be read; NULL if none is. */
const char *btf_problem(void);

/* Has modules' BTF read anew, because they may have been replaced. */
void btf_forget_modules(void);

/*
 * The id, in its module's BTF, of the BTF_KIND_FUNC that surely describes @symbol;
 * else 0. Its name number @alias is tried first.
 */
uint32_t btf_find_function(struct catalog *catalog, const struct symbol *symbol,
			   unsigned int alias);
/* NULL if the module has no BTF. */
struct btf_types *btf_types_of_module(const char *module);
/* The id of a type that the module or the core defines, or 0. */
uint32_t btf_find_type(const char *module, unsigned int kind, const char *name);
/* The type of the function that btf_find_function() gives. */
struct signature btf_signature(struct catalog *catalog, const struct symbol *symbol,
			       unsigned int alias);

#endif
