// SPDX-License-Identifier: GPL-2.0
#include "symbols/btf_types.h"

#include <string.h>

#include "base/memory.h"

#define MAX_ARRAY_MEMBERS 32

struct btf_types *btf_types_new(const struct btf *btf)
{
	struct btf_types *types = xcalloc(1, sizeof(*types));

	types->btf = btf;
	types->values = xcalloc(btf__type_cnt(btf), sizeof(void *));
	types->pointers = xcalloc(btf__type_cnt(btf), sizeof(*types->pointers));
	return types;
}

static char *spell(const struct btf *btf, uint32_t id);

static char *spell_derived(const struct btf *btf, const struct btf_type *type)
{
	char *inner = spell(btf, btf_is_array(type) ? btf_array(type)->type : type->type);
	const char *qualifier = btf_is_const(type) ? "const" : "volatile";
	bool is_pointer = *inner && inner[strlen(inner) - 1] == '*';
	char *text;

	if (btf_is_ptr(type) && btf_is_func_proto(btf__type_by_id(btf, type->type)))
		text = xasprintf("%s (*)()", inner);
	else if (btf_is_ptr(type))
		text = xasprintf("%s%s*", inner, is_pointer ? "" : " ");
	else if (btf_is_array(type))
		text = xasprintf("%s[%u]", inner, btf_array(type)->nelems);
	else if (!btf_is_const(type) && !btf_is_volatile(type))
		return inner;
	else if (is_pointer)
		text = xasprintf("%s%s", inner, qualifier);
	else
		text = xasprintf("%s %s", qualifier, inner);
	free(inner);
	return text;
}

static char *spell(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);
	const char *name = btf__name_by_offset(btf, type->name_off), *keyword;

	if (!id)
		return xstrdup("void");
	if (btf_is_ptr(type) || btf_is_array(type) || btf_is_mod(type) || btf_is_func_proto(type))
		return spell_derived(btf, type);
	if (btf_is_any_enum(type))
		keyword = "enum";
	else if (btf_is_union(type) || (btf_is_fwd(type) && btf_kflag(type)))
		keyword = "union";
	else if (btf_is_struct(type) || btf_is_fwd(type))
		keyword = "struct";
	else
		return xstrdup(name);
	return xasprintf("%s %s", keyword, *name ? name : "{...}");
}

static struct type_member *add_members(struct value_type *value, uint32_t count)
{
	struct type_member *members = xcalloc(count, sizeof(*members));

	value->members = members;
	value->nr_members = count;
	return members;
}

static void describe_enum(const struct btf *btf, const struct btf_type *type,
			  struct value_type *value)
{
	struct type_member *members = add_members(value, btf_vlen(type));

	value->kind = btf_kflag(type) ? TYPE_SIGNED_ENUM : TYPE_UNSIGNED_ENUM;
	for (uint32_t i = 0; i < value->nr_members; i++) {
		if (btf_is_enum64(type)) {
			members[i].name = btf__name_by_offset(btf, btf_enum64(type)[i].name_off);
			members[i].value = (int64_t)btf_enum64_value(&btf_enum64(type)[i]);
		} else {
			int32_t number = btf_enum(type)[i].val;

			members[i].name = btf__name_by_offset(btf, btf_enum(type)[i].name_off);
			members[i].value = btf_kflag(type) ? number : (int64_t)(uint32_t)number;
		}
	}
}

static void describe_struct(struct btf_types *types, const struct btf_type *type,
			    struct value_type *value)
{
	struct type_member *members = add_members(value, btf_vlen(type));

	value->kind = TYPE_STRUCT;
	for (uint32_t i = 0; i < value->nr_members; i++)
		members[i] = (struct type_member){
			.name = btf__name_by_offset(types->btf, btf_members(type)[i].name_off),
			.type = btf_value_type(types, btf_members(type)[i].type),
			.bit_offset = btf_member_bit_offset(type, i),
			.bit_size = btf_member_bitfield_size(type, i),
		};
}

static void describe_array(struct btf_types *types, const struct btf_array *array,
			   struct value_type *value)
{
	const struct value_type *element = btf_value_type(types, array->type);
	struct type_member *members;

	if (array->nelems > MAX_ARRAY_MEMBERS)
		return;
	value->kind = TYPE_STRUCT;
	members = add_members(value, array->nelems);
	for (uint32_t i = 0; i < array->nelems; i++)
		members[i] = (struct type_member){
			.name = "",
			.type = element,
			.bit_offset = 8 * i * element->size,
		};
}

static enum type_kind integer_kind(const struct btf_type *type)
{
	if (type->size > sizeof(uint64_t))
		return TYPE_OPAQUE;
	if (btf_int_encoding(type) & BTF_INT_BOOL)
		return TYPE_BOOL;
	return btf_int_encoding(type) & BTF_INT_SIGNED ? TYPE_SIGNED : TYPE_UNSIGNED;
}

const struct value_type *btf_value_type(struct btf_types *types, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(types->btf, id);
	struct value_type *value;
	int64_t size;

	if (types->values[id])
		return types->values[id];
	size = btf__resolve_size(types->btf, id);
	value = xcalloc(1, sizeof(*value));
	value->name = spell(types->btf, id);
	value->size = MAX(size, 0);
	types->values[id] = value;

	while (btf_is_mod(type) || btf_is_typedef(type))
		type = btf__type_by_id(types->btf, type->type);
	if (btf_is_void(type))
		value->kind = TYPE_VOID;
	else if (btf_is_int(type))
		value->kind = integer_kind(type);
	else if (btf_is_ptr(type))
		value->kind = TYPE_POINTER;
	else if (btf_is_any_enum(type))
		describe_enum(types->btf, type, value);
	else if (btf_is_composite(type))
		describe_struct(types, type, value);
	else if (btf_is_array(type))
		describe_array(types, btf_array(type), value);
	return value;
}

const struct value_type *btf_pointer_type(struct btf_types *types, uint32_t id)
{
	if (!types->pointers[id].name)
		types->pointers[id] = (struct value_type){
			.name = xasprintf("%s *", btf_value_type(types, id)->name),
			.kind = TYPE_POINTER,
			.size = btf__pointer_size(types->btf),
		};
	return &types->pointers[id];
}
