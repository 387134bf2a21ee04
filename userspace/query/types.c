// SPDX-License-Identifier: GPL-2.0
#include "query/types.h"

#include <string.h>

#include "arch/arch.h"
#include "base/memory.h"
#include "symbols/btf.h"
#include "symbols/source.h"

#define LONG 0 /* a size that depends on the kernel */

static const struct {
	const char *name;
	unsigned int size, encoding;
} integers[] = {
	{ "bool", 1, BTF_INT_BOOL },
	{ "char", 1 },
	{ "signed char", 1, BTF_INT_SIGNED },
	{ "unsigned char", 1 },
	{ "short", 2, BTF_INT_SIGNED },
	{ "unsigned short", 2 },
	{ "int", 4, BTF_INT_SIGNED },
	{ "unsigned", 4 },
	{ "unsigned int", 4 },
	{ "long", LONG, BTF_INT_SIGNED },
	{ "unsigned long", LONG },
	{ "long long", 8, BTF_INT_SIGNED },
	{ "unsigned long long", 8 },
	{ "s8", 1, BTF_INT_SIGNED },
	{ "s16", 2, BTF_INT_SIGNED },
	{ "s32", 4, BTF_INT_SIGNED },
	{ "s64", 8, BTF_INT_SIGNED },
	{ "u8", 1 },
	{ "u16", 2 },
	{ "u32", 4 },
	{ "u64", 8 },
};

/* An integer's id is its index, plus one. */
static struct btf_types *own_types(void)
{
	static struct btf_types *types;
	unsigned int word_size = arch_running()->word_size;
	struct btf *btf;

	if (types)
		return types;
	btf = btf__new_empty();
	if (!btf)
		die("out of memory");
	btf__set_pointer_size(btf, word_size);
	for (size_t i = 0; i < ARRAY_SIZE(integers); i++)
		btf__add_int(btf, integers[i].name, integers[i].size ?: word_size,
			     (int)integers[i].encoding);
	return types = btf_types_new(btf);
}

static const struct btf_type *type_of(struct ctype type, uint32_t id)
{
	return btf__type_by_id(type.types->btf, id);
}

static const char *name_of(struct ctype type, uint32_t offset)
{
	return btf__name_by_offset(type.types->btf, offset);
}

const struct btf_type *ctype_bare(struct ctype type)
{
	const struct btf_type *bare = type_of(type, type.id);

	while (btf_is_mod(bare) || btf_is_typedef(bare))
		bare = type_of(type, bare->type);
	return type.stars ? NULL : bare;
}

uint32_t ctype_size(struct ctype type)
{
	if (type.stars || btf_is_ptr(ctype_bare(type)))
		return arch_running()->word_size;
	return MAX(btf__resolve_size(type.types->btf, type.id), 0);
}

bool ctype_is_signed(struct ctype type)
{
	enum type_kind kind = ctype_describe(type)->kind;

	return kind == TYPE_SIGNED || kind == TYPE_SIGNED_ENUM;
}

bool ctype_element(struct ctype type, struct ctype *element)
{
	const struct btf_type *bare = ctype_bare(type);

	*element = type;
	if (!bare)
		element->stars--;
	else if (btf_is_ptr(bare))
		element->id = bare->type;
	else if (btf_is_array(bare))
		element->id = btf_array(bare)->type;
	return !bare || btf_is_ptr(bare) || btf_is_array(bare);
}

const char *ctype_struct_name(struct ctype type)
{
	const struct btf_type *bare = ctype_bare(type);

	return bare && (btf_is_struct(bare) || btf_is_fwd(bare)) ? name_of(type, bare->name_off) :
								   "";
}

const struct value_type *ctype_describe(struct ctype type)
{
	if (type.stars > 1)
		return btf_pointer_type(own_types(), 0);
	return (type.stars ? btf_pointer_type : btf_value_type)(type.types, type.id);
}

static bool is_defined(const struct btf_type *type)
{
	return !btf_is_fwd(type) && !(btf_is_composite(type) && !btf_vlen(type));
}

static bool find_type(const struct scope *scope, unsigned int kind, const char *name,
		      struct ctype *type)
{
	struct btf_types *types = btf_types_of_module(scope->function->module);
	struct signature found = { types };

	if (types)
		found.id = btf_find_type(scope->function->module, kind, name);
	else
		found = source_type(scope->function, kind, name, scope->anywhere);
	if (found.id)
		*type = (struct ctype){ found.types, found.id };
	return found.id;
}

struct ctype ctype_complete(const struct scope *scope, struct ctype type)
{
	const struct btf_type *bare = ctype_bare(type), *spelt = type_of(type, type.id);

	if (!bare || is_defined(bare))
		return type;
	while (btf_is_mod(spelt))
		spelt = type_of(type, spelt->type);
	if (!bare->name_off)
		find_type(scope, BTF_KIND_TYPEDEF, name_of(type, spelt->name_off), &type);
	else if (btf_is_union(bare) || (btf_is_fwd(bare) && btf_kflag(bare)))
		find_type(scope, BTF_KIND_UNION, name_of(type, bare->name_off), &type);
	else
		find_type(scope, BTF_KIND_STRUCT, name_of(type, bare->name_off), &type);
	return type;
}

bool ctype_member(struct ctype whole, const char *name, struct member *member)
{
	const struct btf_type *bare = ctype_bare(whole);

	for (int i = 0; bare && btf_is_composite(bare) && i < btf_vlen(bare); i++) {
		const struct btf_member *row = &btf_members(bare)[i];
		struct ctype type = { whole.types, row->type };

		if (!strcmp(name_of(whole, row->name_off), name))
			*member = (struct member){ type, 0, btf_member_bitfield_size(bare, i) };
		else if (row->name_off || !ctype_member(type, name, member))
			continue;
		member->bit_offset += btf_member_bit_offset(bare, i);
		return true;
	}
	return false;
}

void ctype_each_member(struct ctype whole, name_fn *each, void *context)
{
	const struct btf_type *bare = ctype_bare(whole);

	for (int i = 0; bare && btf_is_composite(bare) && i < btf_vlen(bare); i++) {
		const struct btf_member *row = &btf_members(bare)[i];

		if (row->name_off)
			each(context, name_of(whole, row->name_off));
		else
			ctype_each_member((struct ctype){ whole.types, row->type }, each, context);
	}
}

bool ctype_named(const struct scope *scope, const char *name, struct ctype *type)
{
	static const struct {
		const char *keyword;
		unsigned int kind;
	} tags[] = { { "struct ", BTF_KIND_STRUCT },
		     { "union ", BTF_KIND_UNION },
		     { "enum ", BTF_KIND_ENUM },
		     { "", BTF_KIND_TYPEDEF } };

	*type = (struct ctype){ own_types() };
	for (size_t i = 0; i < ARRAY_SIZE(integers); i++)
		if (!strcmp(name, integers[i].name))
			type->id = i + 1;
	if (type->id || !strcmp(name, "void"))
		return true;
	for (size_t i = 0; scope && i < ARRAY_SIZE(tags); i++)
		if (!strncmp(name, tags[i].keyword, strlen(tags[i].keyword)))
			return find_type(scope, tags[i].kind, name + strlen(tags[i].keyword), type);
	return false;
}

bool scope_enumerator(const struct scope *scope, const char *name, int64_t *value)
{
	const struct value_type *described;
	struct ctype type;

	if (!find_type(scope, KIND_OF_ENUMERATOR, name, &type))
		return false;
	described = ctype_describe(type);
	for (uint32_t i = 0; i < described->nr_members; i++)
		if (!strcmp(described->members[i].name, name))
			*value = described->members[i].value;
	return true;
}
