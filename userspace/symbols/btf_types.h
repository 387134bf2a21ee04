/* SPDX-License-Identifier: GPL-2.0 */
/* BTF's types, described as a recording keeps them. Nothing here is ever freed. */
#ifndef XTRACE_SYMBOLS_BTF_TYPES_H
#define XTRACE_SYMBOLS_BTF_TYPES_H

#include <bpf/btf.h>

#include "arch/prototype.h"

struct btf_types {
	const struct btf *btf;

	/* Private. */
	const struct value_type **values; /* by id, described when first asked for */
	struct value_type *pointers;	  /* the same of a pointer to each */
};

/* In place of a BTF_KIND: asks for the enum that has a value of some name. */
#define KIND_OF_ENUMERATOR NR_BTF_KINDS

/* A function's type, or another; with no @id, none. */
struct signature {
	struct btf_types *types;
	uint32_t id;
};

/* @btf must not grow any more. */
struct btf_types *btf_types_new(const struct btf *btf);
const struct value_type *btf_value_type(struct btf_types *types, uint32_t id);
const struct value_type *btf_pointer_type(struct btf_types *types, uint32_t id);

#endif
