// SPDX-License-Identifier: GPL-2.0
#include "symbols/btf.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

struct found_type {
	uint32_t id;
	UT_hash_handle hh;
};

struct module_btf {
	struct module_btf *next;
	char *module; /* NULL once forgotten */
	struct btf *btf;
	char *problem;		   /* why its file gave no @btf */
	struct catalog *functions; /* its own, by name; an id is a type's */
	struct btf_types *types;
	struct found_type *found; /* by "KIND NAME" */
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

struct btf_types *btf_types_of_module(const char *module)
{
	struct module_btf *entry = load(module);

	if (entry->btf && !entry->types)
		entry->types = btf_types_new(entry->btf);
	return entry->types;
}

static bool has_enumerator(const struct btf *btf, const struct btf_type *type, const char *name)
{
	for (int i = 0; btf_is_any_enum(type) && i < btf_vlen(type); i++)
		if (!strcmp(name, btf__name_by_offset(btf, btf_is_enum(type) ?
								   btf_enum(type)[i].name_off :
								   btf_enum64(type)[i].name_off)))
			return true;
	return false;
}

static uint32_t search_own_types(const struct btf *btf, unsigned int kind, const char *name)
{
	const struct btf *base = btf__base_btf(btf);

	for (uint32_t id = base ? btf__type_cnt(base) : 1; id < btf__type_cnt(btf); id++) {
		const struct btf_type *type = btf__type_by_id(btf, id);

		if (kind == KIND_OF_ENUMERATOR ?
			    has_enumerator(btf, type, name) :
			    (btf_is_enum64(type) ? BTF_KIND_ENUM : btf_kind(type)) == kind &&
				    !strcmp(btf__name_by_offset(btf, type->name_off), name))
			return id;
	}
	return 0;
}

uint32_t btf_find_type(const char *module, unsigned int kind, const char *name)
{
	struct module_btf *entry = load(module);
	char *key = xasprintf("%u %s", kind, name);
	struct found_type *found;

	HASH_FIND(hh, entry->found, key, strlen(key), found);
	if (found) {
		free(key);
		return found->id;
	}
	found = xcalloc(1, sizeof(*found));
	found->id = search_own_types(entry->btf, kind, name);
	if (!found->id && btf__base_btf(entry->btf))
		found->id = btf_find_type(CORE_MODULE, kind, name);
	HASH_ADD_KEYPTR(hh, entry->found, key, strlen(key), found);
	return found->id;
}

struct signature btf_signature(struct catalog *catalog, const struct symbol *symbol,
			       unsigned int alias)
{
	uint32_t id = btf_find_function(catalog, symbol, alias);

	if (!id)
		return (struct signature){};
	return (struct signature){ btf_types_of_module(symbol->module),
				   btf__type_by_id(btf_of_module(symbol->module), id)->type };
}
