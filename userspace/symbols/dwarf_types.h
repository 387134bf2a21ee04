/* SPDX-License-Identifier: GPL-2.0 */
/* Functions' types, from DWARF into BTF, for a kernel or a module that has none of its own. */
#ifndef XTRACE_SYMBOLS_DWARF_TYPES_H
#define XTRACE_SYMBOLS_DWARF_TYPES_H

#include <elfutils/libdw.h>

#include "symbols/btf_types.h"

struct dwarf_types;

struct dwarf_types *dwarf_types_new(void);
/* Returns the id of a BTF_KIND_FUNC_PROTO, or 0 if the DWARF does not give all of one. */
uint32_t dwarf_types_add_function(struct dwarf_types *types, Dwarf_Die *function);
/* Frees @types. */
struct btf *dwarf_types_finish(struct dwarf_types *types);

/* The type of that BTF_KIND and name that @unit defines, in a BTF of its own. */
struct signature dwarf_types_find(Dwarf_Die *unit, unsigned int kind, const char *name);

#endif
