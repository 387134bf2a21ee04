// SPDX-License-Identifier: GPL-2.0
/*
 * C has one type for a name, a password and a file's contents, and a recording gets sent to
 * others. So only what is called a name or a path is read, and not beyond its length; and the
 * message with which the kernel refuses a netlink request.
 */
#include "symbols/strings.h"

#include <string.h>

#include "base/memory.h"

static struct value_type constant_string = { "const char *", TYPE_STRING };
static struct value_type mutable_string = { "char *", TYPE_STRING };

static const struct btf_type *unqualified(const struct btf *btf, uint32_t id, bool *is_const)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	for (; btf_is_mod(type) || btf_is_typedef(type); type = btf__type_by_id(btf, type->type))
		*is_const |= btf_is_const(type);
	return type;
}

/* What a pointer points to; NULL for any other type. */
static const struct btf_type *pointee(const struct btf *btf, uint32_t id, bool *is_const)
{
	const struct btf_type *type = unqualified(btf, id, &(bool){ false });

	return btf_is_ptr(type) ? unqualified(btf, type->type, is_const) : NULL;
}

static const struct value_type *string_type(const struct btf *btf, uint32_t id)
{
	bool is_const = false;
	const struct btf_type *type = pointee(btf, id, &is_const);

	if (!type || !btf_is_int(type) || strcmp(btf__name_by_offset(btf, type->name_off), "char"))
		return NULL;
	constant_string.size = mutable_string.size = btf__pointer_size(btf);
	return is_const ? &constant_string : &mutable_string;
}

static bool points_to_bytes(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = pointee(btf, id, &(bool){ false });

	return type && (btf_is_void(type) || (btf_is_int(type) && type->size == 1));
}

static bool says_name(const char *word)
{
	static const char *const names[] = { "type", "fstype", "fs_type", "dir", "file", "comm" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(word, names[i]))
			return true;
	return strstr(word, "name") || strstr(word, "path");
}

/* NL_SET_ERR_MSG() and its kin pass their text, once formatted, to do_trace_netlink_extack(). */
static bool is_refusal(const char *function, const char *parameter)
{
	return strstr(function, "netlink_extack") && !strcmp(parameter, "msg");
}

static const char *name_of(const struct btf *btf, const struct btf_type *function, int index)
{
	return btf__name_by_offset(btf, btf_params(function)[index].name_off);
}

static bool is_length(const struct btf *btf, const struct btf_type *function, int index)
{
	const char *name = name_of(btf, function, index);

	return btf_is_int(unqualified(btf, btf_params(function)[index].type, &(bool){ false })) &&
	       (strstr(name, "len") || strstr(name, "size") || !strcmp(name, "count") ||
		!strcmp(name, "n"));
}

/* The one that it is named after; else the nearest pointer to bytes before it, or after it. */
static int owner_of_length(const struct btf *btf, const struct btf_type *function, int length)
{
	const char *word = name_of(btf, function, length);
	int owner = -1;

	for (int i = 0; i < btf_vlen(function); i++) {
		const char *name = name_of(btf, function, i);

		if (!points_to_bytes(btf, btf_params(function)[i].type))
			continue;
		if (strlen(name) > 1 && !strncmp(word, name, strlen(name)))
			return i;
		if (i < length || owner < 0)
			owner = i;
	}
	return owner;
}

const struct value_type *parameter_as_string(const struct btf *btf, const struct btf_type *function,
					     const char *name, int index, int *length)
{
	const char *parameter = name_of(btf, function, index);
	const struct value_type *string = string_type(btf, btf_params(function)[index].type);

	if (!string || !(says_name(parameter) || is_refusal(name, parameter)))
		return NULL;
	*length = NO_LENGTH;
	for (int i = btf_vlen(function); i--;)
		if (is_length(btf, function, i) && owner_of_length(btf, function, i) == index)
			*length = i;
	/* With a length and no const, it is room for the function to fill. */
	return *length != NO_LENGTH && string == &mutable_string ? NULL : string;
}

const struct value_type *result_as_string(const struct btf *btf, const struct btf_type *function,
					  const char *name)
{
	if (string_type(btf, function->type) != &constant_string || !says_name(name))
		return NULL;
	return &constant_string;
}
