// SPDX-License-Identifier: GPL-2.0
#include "symbols/btf.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <string.h>

#include "base/memory.h"

#define MAX_ARRAY_MEMBERS 32

struct module_btf {
	struct module_btf *next;
	char *module; /* NULL once forgotten */
	struct btf *btf;
	char *problem;			 /* why its file gave no @btf */
	struct catalog *functions;	 /* its own, by name; an id is a type's */
	const struct value_type **types; /* by id, described when first asked for */
	struct value_type *pointers;	 /* the same of a pointer to each */
};

static const char *directory = BTF_DIRECTORY;
static struct module_btf *loaded;

void btf_set_directory(const char *path)
{
	directory = path;
}

static char libbpf_said[256];

__attribute__((format(printf, 2, 0))) static int keep_reason(enum libbpf_print_level level,
							     const char *format, va_list arguments)
{
	(void)level;
	if (!*libbpf_said)
		vsnprintf(libbpf_said, sizeof(libbpf_said), format, arguments);
	return 0;
}

static void parse(struct module_btf *entry, const char *path, struct btf *base)
{
	libbpf_print_fn_t printer = libbpf_set_print(keep_reason);

	*libbpf_said = '\0';
	entry->btf = btf__parse_raw_split(path, base);
	if (!entry->btf && errno != ENOENT)
		entry->problem = xasprintf("libbpf %s cannot read %s: %m%s%.*s",
					   libbpf_version_string(), path, *libbpf_said ? "; " : "",
					   (int)strcspn(libbpf_said, "\n"), libbpf_said);
	libbpf_set_print(printer);
}

static struct module_btf *load(const char *module)
{
	bool is_core = !strcmp(module, CORE_MODULE);
	struct module_btf *entry;
	struct btf *base;
	char *path;

	for (entry = loaded; entry; entry = entry->next)
		if (entry->module && !strcmp(entry->module, module))
			return entry;

	base = is_core ? NULL : load(CORE_MODULE)->btf;
	entry = xcalloc(1, sizeof(*entry));
	entry->module = xstrdup(module);
	path = xasprintf("%s/%s", directory, module);
	if (is_core || base)
		parse(entry, path, base);
	free(path);
	entry->next = loaded;
	loaded = entry;
	return entry;
}

const struct btf *btf_of_module(const char *module)
{
	return load(module)->btf;
}

const char *btf_problem(void)
{
	for (const struct module_btf *entry = loaded; entry; entry = entry->next)
		if (entry->module && entry->problem)
			return entry->problem;
	return NULL;
}

void btf_forget_modules(void)
{
	for (struct module_btf *entry = loaded; entry; entry = entry->next) {
		if (entry->module && strcmp(entry->module, CORE_MODULE) != 0) {
			free(entry->module);
			entry->module = NULL;
		}
	}
}

static struct catalog *index_functions(const struct btf *btf)
{
	const struct btf *base = btf__base_btf(btf);
	struct catalog *functions = catalog_new();

	for (uint32_t id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);
		const char *name;

		if (!btf_is_func(type))
			continue;
		name = btf__name_by_offset(btf, type->name_off);
		catalog_add(functions, &(struct symbol){ .id = id, .nr_names = 1, .names = &name });
	}
	return functions;
}

/*
 * BTF knows functions only by name, and keeps one of each. A clone has dropped or changed
 * parameters, and may well be a namesake's; a ".part" is split from the function beside it.
 */
static bool name_is_its_alone(struct catalog *catalog, const struct symbol *symbol,
			      const char *name)
{
	struct catalog_match match;

	if (name[name_stem_length(name)])
		return false;
	for (bool found = catalog_first(catalog, name, &match); found;
	     found = catalog_next(catalog, &match)) {
		const char *suffix = match.symbol->names[match.alias] + strlen(name);

		if (match.symbol->id != symbol->id &&
		    !strcmp(match.symbol->module, symbol->module) && !strstr(suffix, ".part.") &&
		    !strstr(suffix, ".cold"))
			return false;
	}
	return true;
}

static uint32_t only_function(struct catalog *functions, const char *name)
{
	struct catalog_match match;
	uint32_t id;

	if (!catalog_first(functions, name, &match))
		return 0;
	id = match.symbol->id;
	return catalog_next(functions, &match) ? 0 : id;
}

uint32_t btf_find_function(struct catalog *catalog, const struct symbol *symbol, unsigned int alias)
{
	struct module_btf *entry = load(symbol->module);
	uint32_t id = 0;

	if (!entry->btf)
		return 0;
	if (!entry->functions)
		entry->functions = index_functions(entry->btf);
	for (unsigned int i = 0; i < symbol->nr_names && !id; i++) {
		const char *name = symbol->names[(alias + i) % symbol->nr_names];

		if (name_is_its_alone(catalog, symbol, name))
			id = only_function(entry->functions, name);
	}
	return id;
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

static const struct value_type *describe(struct module_btf *entry, uint32_t id);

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

static void describe_struct(struct module_btf *entry, const struct btf_type *type,
			    struct value_type *value)
{
	struct type_member *members = add_members(value, btf_vlen(type));

	value->kind = TYPE_STRUCT;
	for (uint32_t i = 0; i < value->nr_members; i++)
		members[i] = (struct type_member){
			.name = btf__name_by_offset(entry->btf, btf_members(type)[i].name_off),
			.type = describe(entry, btf_members(type)[i].type),
			.bit_offset = btf_member_bit_offset(type, i),
			.bit_size = btf_member_bitfield_size(type, i),
		};
}

static void describe_array(struct module_btf *entry, const struct btf_array *array,
			   struct value_type *value)
{
	const struct value_type *element = describe(entry, array->type);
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

static const struct value_type *describe(struct module_btf *entry, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(entry->btf, id);
	struct value_type *value;
	int64_t size;

	if (entry->types[id])
		return entry->types[id];
	size = btf__resolve_size(entry->btf, id);
	value = xcalloc(1, sizeof(*value));
	value->name = spell(entry->btf, id);
	value->size = MAX(size, 0);
	entry->types[id] = value;

	while (btf_is_mod(type) || btf_is_typedef(type))
		type = btf__type_by_id(entry->btf, type->type);
	if (btf_is_void(type))
		value->kind = TYPE_VOID;
	else if (btf_is_int(type))
		value->kind = integer_kind(type);
	else if (btf_is_ptr(type))
		value->kind = TYPE_POINTER;
	else if (btf_is_any_enum(type))
		describe_enum(entry->btf, type, value);
	else if (btf_is_composite(type))
		describe_struct(entry, type, value);
	else if (btf_is_array(type))
		describe_array(entry, btf_array(type), value);
	return value;
}

const struct value_type *btf_value_type(const char *module, uint32_t id)
{
	struct module_btf *entry = load(module);

	if (!entry->types)
		entry->types = xcalloc(btf__type_cnt(entry->btf), sizeof(void *));
	return describe(entry, id);
}

const struct value_type *btf_pointer_type(const char *module, uint32_t id)
{
	struct module_btf *entry = load(module);

	if (!entry->pointers)
		entry->pointers = xcalloc(btf__type_cnt(entry->btf), sizeof(*entry->pointers));
	if (!entry->pointers[id].name)
		entry->pointers[id] = (struct value_type){
			.name = xasprintf("%s *", btf_value_type(module, id)->name),
			.kind = TYPE_POINTER,
			.size = btf__pointer_size(entry->btf),
		};
	return &entry->pointers[id];
}
