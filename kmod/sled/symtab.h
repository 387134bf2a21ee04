/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_SYMTAB_H
#define XTRACE_SLED_SYMTAB_H

#include "sled/function.h"

struct symbol {
	const char *name;
	struct span text;
	unsigned int rank;	/* among aliases, the function's own name has the lowest */
};

/* The symbols of one object's code, by address and then by rank. */
struct symtab {
	struct symbol *symbols;
	unsigned int count;
	size_t names_size;
	char *names;
};

int xtrace_symtab_read(struct symtab *symtab, const struct object *object);
void xtrace_symtab_free(struct symtab *symtab);
unsigned long xtrace_module_symbol(struct module *mod, const char *name);

#endif
