// SPDX-License-Identifier: GPL-2.0
/*
 * A struct behind a pointer gets only its name, by which it can be found if it is wanted. That
 * leaves no cycles, and little of a kernel's types. Each function here that returns an int gives
 * a BTF id, or less than 0 for a type that it cannot express.
 */
#include "symbols/dwarf_types.h"

#include <dwarf.h>
#include <search.h>
#include <string.h>

#include "base/memory.h"

#define MAX_DEPTH 64

#define for_each_child(child, parent) \
	for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

struct dwarf_types {
	struct btf *btf;
	void *known; /* a tree of struct known_type */
	unsigned int depth;
};

struct known_type {
	uintptr_t die;
	bool pointed_to;
	int id;
};

struct field {
	const char *name;
	int type;
	uint32_t bit_offset, bit_size;
};

static int type_of(struct dwarf_types *types, Dwarf_Die *owner, bool pointed_to);

static Dwarf_Word number_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number = 0;

	dwarf_formudata(dwarf_attr(die, name, &attribute), &number);
	return number;
}

static bool is_signed(Dwarf_Die *type)
{
	Dwarf_Word encoding = number_of(type, DW_AT_encoding);

	return encoding == DW_ATE_signed || encoding == DW_ATE_signed_char;
}

static int add_base_type(struct btf *btf, Dwarf_Die *type)
{
	int encoding = is_signed(type) ? BTF_INT_SIGNED : 0;

	switch (number_of(type, DW_AT_encoding)) {
	case DW_ATE_float:
	case DW_ATE_complex_float:
		return -1;
	case DW_ATE_boolean:
		encoding = BTF_INT_BOOL;
	}
	return btf__add_int(btf, dwarf_diename(type), dwarf_bytesize(type), encoding);
}

static int add_enum(struct btf *btf, Dwarf_Die *type)
{
	/* One that is only declared has no size. */
	int size = dwarf_bytesize(type) > 0 ? dwarf_bytesize(type) : (int)sizeof(int);
	bool negative = false;
	Dwarf_Attribute attribute;
	Dwarf_Die child;
	int id;

	for_each_child(&child, type)
		negative |= dwarf_whatform(dwarf_attr(&child, DW_AT_const_value, &attribute)) ==
			    DW_FORM_sdata;
	id = btf__add_enum64(btf, dwarf_diename(type), size, negative || is_signed(type));
	for_each_child(&child, type)
		if (id > 0)
			btf__add_enum64_value(btf, dwarf_diename(&child),
					      number_of(&child, DW_AT_const_value));
	return id;
}

/* Before DWARF 5, GCC counts a bit field from the top of its storage unit. */
static uint32_t bit_offset_of(Dwarf_Die *member)
{
	uint32_t offset = 8 * number_of(member, DW_AT_data_member_location);

	if (!dwarf_hasattr(member, DW_AT_bit_offset))
		return offset + number_of(member, DW_AT_data_bit_offset);
	return offset + 8 * number_of(member, DW_AT_byte_size) -
	       number_of(member, DW_AT_bit_offset) - number_of(member, DW_AT_bit_size);
}

/* BTF wants the types of all members or parameters before their owner. Returns the count. */
static int read_fields(struct dwarf_types *types, Dwarf_Die *owner, int tag, struct field **fields)
{
	Dwarf_Die child;
	size_t count = 0;

	for_each_child(&child, owner) {
		int type;

		if (dwarf_tag(&child) != tag)
			continue;
		type = type_of(types, &child, false);
		if (type <= 0)
			return -1;
		*ARRAY_APPEND(*fields, count) = (struct field){ dwarf_diename(&child), type,
								bit_offset_of(&child),
								number_of(&child, DW_AT_bit_size) };
	}
	return (int)count;
}

static int add_composite(struct dwarf_types *types, Dwarf_Die *type, bool pointed_to)
{
	bool is_union = dwarf_tag(type) == DW_TAG_union_type;
	typeof(btf__add_struct) *add = is_union ? btf__add_union : btf__add_struct;
	struct field *fields = NULL;
	int id, count;

	if (pointed_to)
		return add(types->btf, dwarf_diename(type), 0);
	count = read_fields(types, type, DW_TAG_member, &fields);
	if (count < 0 || dwarf_bytesize(type) < 0)
		id = -1;
	else
		id = add(types->btf, dwarf_diename(type), dwarf_bytesize(type));
	for (int i = 0; id > 0 && i < count; i++)
		if (btf__add_field(types->btf, fields[i].name, fields[i].type, fields[i].bit_offset,
				   fields[i].bit_size))
			id = -1;
	free(fields);
	return id;
}

/* Several dimensions become one. */
static int add_array(struct btf *btf, Dwarf_Die *type, int element)
{
	int64_t each = btf__resolve_size(btf, element);
	Dwarf_Word size = 0;

	dwarf_aggregate_size(type, &size);
	return btf__add_array(btf, element, element, each > 0 ? size / each : 0);
}

static int add_derived(struct dwarf_types *types, Dwarf_Die *type, bool pointed_to)
{
	int inner = type_of(types, type, pointed_to || dwarf_tag(type) == DW_TAG_pointer_type);

	if (inner < 0)
		return inner;
	switch (dwarf_tag(type)) {
	case DW_TAG_pointer_type:
		return btf__add_ptr(types->btf, inner);
	case DW_TAG_const_type:
		return btf__add_const(types->btf, inner);
	case DW_TAG_volatile_type:
		return btf__add_volatile(types->btf, inner);
	case DW_TAG_restrict_type:
		return inner;
	case DW_TAG_typedef:
		return btf__add_typedef(types->btf, dwarf_diename(type), inner);
	case DW_TAG_array_type:
		return add_array(types->btf, type, inner);
	case DW_TAG_subroutine_type:
		return btf__add_func_proto(types->btf, inner);
	default:
		return -1;
	}
}

static int add_type(struct dwarf_types *types, Dwarf_Die *type, bool pointed_to)
{
	switch (dwarf_tag(type)) {
	case DW_TAG_base_type:
		return add_base_type(types->btf, type);
	case DW_TAG_enumeration_type:
		return add_enum(types->btf, type);
	case DW_TAG_structure_type:
	case DW_TAG_union_type:
		return add_composite(types, type, pointed_to);
	default:
		return add_derived(types, type, pointed_to);
	}
}

static int compare_known(const void *one, const void *other)
{
	const struct known_type *a = one, *b = other;

	if (a->die != b->die)
		return a->die < b->die ? -1 : 1;
	return a->pointed_to - b->pointed_to;
}

/* What @owner's DW_AT_type names. With none, that is void. */
static int type_of(struct dwarf_types *types, Dwarf_Die *owner, bool pointed_to)
{
	struct known_type key = { .pointed_to = pointed_to }, **found;
	Dwarf_Attribute attribute;
	Dwarf_Die type;

	if (!dwarf_attr_integrate(owner, DW_AT_type, &attribute))
		return 0;
	if (!dwarf_formref_die(&attribute, &type) || types->depth == MAX_DEPTH)
		return -1;
	key.die = (uintptr_t)type.addr;
	found = tfind(&key, &types->known, compare_known);
	if (found)
		return (*found)->id;
	types->depth++;
	key.id = add_type(types, &type, pointed_to);
	types->depth--;
	if (!tsearch(xmemdup(&key, sizeof(key)), &types->known, compare_known))
		die("out of memory");
	return key.id;
}

struct dwarf_types *dwarf_types_new(void)
{
	struct dwarf_types *types = xcalloc(1, sizeof(*types));

	types->btf = btf__new_empty();
	if (!types->btf)
		die("out of memory");
	return types;
}

/* A copy of an inline function may list only some parameters; its origin lists them all. */
uint32_t dwarf_types_add_function(struct dwarf_types *types, Dwarf_Die *function)
{
	struct field *parameters = NULL;
	Dwarf_Die origin = *function, unit;
	Dwarf_Attribute attribute;
	uint8_t pointer_size;
	int id, count;

	dwarf_formref_die(dwarf_attr(function, DW_AT_abstract_origin, &attribute), &origin);
	if (!dwarf_hasattr_integrate(&origin, DW_AT_prototyped) ||
	    !dwarf_diecu(&origin, &unit, &pointer_size, NULL) ||
	    btf__set_pointer_size(types->btf, pointer_size))
		return 0;
	count = read_fields(types, &origin, DW_TAG_formal_parameter, &parameters);
	id = type_of(types, &origin, false);
	id = count < 0 || id < 0 ? -1 : btf__add_func_proto(types->btf, id);
	for (int i = 0; id > 0 && i < count; i++)
		if (btf__add_func_param(types->btf, parameters[i].name, parameters[i].type))
			id = -1;
	free(parameters);
	return MAX(id, 0);
}

struct btf *dwarf_types_finish(struct dwarf_types *types)
{
	struct btf *btf = types->btf;

	tdestroy(types->known, free);
	free(types);
	return btf;
}

static bool is_called(Dwarf_Die *die, const char *name)
{
	return !strcmp(dwarf_diename(die) ?: "", name);
}

static bool defines(Dwarf_Die *die, unsigned int kind, const char *name)
{
	static const int tags[KIND_OF_ENUMERATOR + 1] = {
		[BTF_KIND_STRUCT] = DW_TAG_structure_type,
		[BTF_KIND_UNION] = DW_TAG_union_type,
		[BTF_KIND_TYPEDEF] = DW_TAG_typedef,
		[BTF_KIND_ENUM] = DW_TAG_enumeration_type,
		[KIND_OF_ENUMERATOR] = DW_TAG_enumeration_type,
	};
	Dwarf_Die child;

	if (dwarf_tag(die) != tags[kind] || dwarf_hasattr(die, DW_AT_declaration))
		return false;
	if (kind != KIND_OF_ENUMERATOR)
		return is_called(die, name);
	for_each_child(&child, die)
		if (is_called(&child, name))
			return true;
	return false;
}

struct signature dwarf_types_find(Dwarf_Die *unit, unsigned int kind, const char *name)
{
	uint8_t pointer_size = 0;
	Dwarf_Die child, ignored;

	for_each_child(&child, unit) {
		struct dwarf_types *types;
		int id;

		if (!defines(&child, kind, name))
			continue;
		types = dwarf_types_new();
		dwarf_diecu(unit, &ignored, &pointer_size, NULL);
		btf__set_pointer_size(types->btf, pointer_size);
		id = add_type(types, &child, false);
		return (struct signature){ btf_types_new(dwarf_types_finish(types)), MAX(id, 0) };
	}
	return (struct signature){};
}
