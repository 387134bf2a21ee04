/* SPDX-License-Identifier: GPL-2.0 */
/* The types of expressions: those that a function can see in BTF or DWARF, and C's own. */
#ifndef XTRACE_QUERY_TYPES_H
#define XTRACE_QUERY_TYPES_H

#include "symbols/btf_types.h"
#include "symbols/catalog.h"

/* A type of some BTF, with so many more stars. */
struct ctype {
	struct btf_types *types;
	uint32_t id;
	unsigned int stars;
};

/* Where names are looked up. */
struct scope {
	const struct symbol *function;
	bool anywhere; /* a struct of that name from any source file will do */
};

struct member {
	struct ctype type;
	uint32_t bit_offset;
	uint32_t bit_size; /* of a bit field, else 0 */
};

typedef void name_fn(void *context, const char *name);

/* Without its typedefs and qualifiers. NULL if it has stars. */
const struct btf_type *ctype_bare(struct ctype type);
uint32_t ctype_size(struct ctype type);
bool ctype_is_signed(struct ctype type);
/* What a pointer points to, or an array holds. False for any other type. */
bool ctype_element(struct ctype type, struct ctype *element);
/* "file", for any spelling of a struct file; else "". */
const char *ctype_struct_name(struct ctype type);
const struct value_type *ctype_describe(struct ctype type);

/* Its definition, if this is a struct that has only been declared, and that can be found. */
struct ctype ctype_complete(const struct scope *scope, struct ctype type);
/* Of a complete struct or union, and of the nameless ones in it. */
bool ctype_member(struct ctype whole, const char *name, struct member *member);
void ctype_each_member(struct ctype whole, name_fn *each, void *context);

/* As a cast spells it, without stars. With no @scope, only C's and the kernel's integers. */
bool ctype_named(const struct scope *scope, const char *name, struct ctype *type);
bool scope_enumerator(const struct scope *scope, const char *name, int64_t *value);

#endif
