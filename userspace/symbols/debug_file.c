// SPDX-License-Identifier: GPL-2.0
#include "symbols/debug_file.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "symbols/dwarf_types.h"
#include "symbols/elf_file.h"

struct definition {
	Dwarf_Addr address;
	struct source_line source;
	Dwarf_Die function;
	uint32_t signature; /* its id in debug_file.types; 0 if it has none */
};

struct found_type {
	struct signature type;
	UT_hash_handle hh;
};

struct debug_file {
	Dwfl *session;
	Dwfl_Module *module;
	struct catalog *symbols;	/* the ELF's; an id is an index of its symbol table */
	struct definition *definitions; /* by address */
	size_t nr_definitions;
	Dwarf_Addr text; /* _stext; 0 in a module */
	struct btf_types *types;
	struct found_type *found; /* by "UNIT KIND NAME" */

	/* Of the compilation unit being read. */
	Dwarf_Addr bias;
	const char *directory;
	bool hides_reshaping;
};

/* The DWARF must be in the file itself: libdwfl's own search would ask servers for it. */
static int no_separate_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			    const char *path, const char *link, GElf_Word crc, char **found)
{
	(void)module, (void)data, (void)name, (void)base;
	(void)path, (void)link, (void)crc, (void)found;
	return -1;
}

struct debug_file *debug_file_open(const char *path, const char **problem)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = no_separate_file,
		.section_address = dwfl_offline_section_address,
	};
	int fd = elf_file_open(path);
	struct debug_file *file;

	if (fd < 0) {
		*problem = strerror(errno);
		return NULL;
	}
	file = xcalloc(1, sizeof(*file));

	file->session = dwfl_begin(&callbacks);
	file->module = dwfl_report_offline(file->session, "", path, fd);
	if (!file->module)
		close(fd);
	if (file->module && !dwfl_report_end(file->session, NULL, NULL) &&
	    dwfl_module_getdwarf(file->module, &file->bias))
		return file;
	*problem = file->module ? "it has no debug information" : dwfl_errmsg(-1);
	debug_file_close(file);
	return NULL;
}

void debug_file_close(struct debug_file *file)
{
	if (!file)
		return;
	dwfl_end(file->session);
	catalog_free(file->symbols);
	free(file->definitions);
	free(file);
}

const void *debug_file_build_id(const struct debug_file *file, size_t *size)
{
	const unsigned char *id = NULL;
	GElf_Addr address;
	int length = dwfl_module_build_id(file->module, &id, &address);

	*size = MAX(length, 0);
	return id;
}

static const char *from_directory(const char *path, const char *directory)
{
	size_t length = strlen(directory);

	if (length && !strncmp(path, directory, length) && path[length] == '/')
		path += length + 1;
	while (!strncmp(path, "./", 2))
		path += 2;
	return path;
}

/* dwarf_decl_file() takes file 0 for none, but since DWARF 5 it is the unit's own. */
static const char *declaring_file(Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	Dwarf_Files *files;
	Dwarf_Word index;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &index) ||
	    !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	return dwarf_filesrc(files, index, NULL, NULL);
}

static bool is_reshaped(Dwarf_Die *function)
{
	Dwarf_Attribute attribute;
	Dwarf_Word convention;

	return dwarf_attr_integrate(function, DW_AT_calling_convention, &attribute) &&
	       !dwarf_formudata(&attribute, &convention) && convention != DW_CC_normal;
}

/* Clang says so only since version 15. */
static bool hides_reshaping(Dwarf_Die *unit)
{
	static const char prefix[] = "clang version ";
	Dwarf_Attribute attribute;
	const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
	const char *version = producer ? strstr(producer, prefix) : NULL;

	return version && strtol(version + strlen(prefix), NULL, 10) < 15;
}

static int add_definition(Dwarf_Die *function, void *context)
{
	struct debug_file *file = context;
	Dwarf_Addr base, start, end;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(function, at, &base, &start, &end)) > 0;) {
		const char *path = declaring_file(function);
		int line;

		if (path && !dwarf_decl_line(function, &line))
			*ARRAY_APPEND(file->definitions,
				      file->nr_definitions) = (struct definition){
				start + file->bias,
				{ path, from_directory(path, file->directory), line,
				  file->hides_reshaping || is_reshaped(function) },
				*function,
			};
	}
	return DWARF_CB_OK;
}

static int by_address(const void *a, const void *b)
{
	const struct definition *left = a, *right = b;

	return (left->address > right->address) - (left->address < right->address);
}

static void read_definitions(struct debug_file *file)
{
	Dwarf_Die *unit = NULL;

	while ((unit = dwfl_module_nextcu(file->module, unit, &file->bias))) {
		Dwarf_Attribute attribute;

		progress("reading debug information: %zu functions", file->nr_definitions);
		file->directory = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute)) ?:
												   "";
		file->hides_reshaping = hides_reshaping(unit);
		dwarf_getfuncs(unit, add_definition, file, 0);
	}
	progress_clear();
	if (file->definitions)
		qsort(file->definitions, file->nr_definitions, sizeof(*file->definitions),
		      by_address);
}

static void read_symbols(struct debug_file *file)
{
	int count = dwfl_module_getsymtab(file->module);

	file->symbols = catalog_new();
	for (int i = 1; i < count; i++) {
		GElf_Addr address;
		GElf_Sym elf;
		const char *name = dwfl_module_getsym_info(file->module, i, &elf, &address, NULL,
							   NULL, NULL);

		if (name && !strcmp(name, "_stext") && elf.st_shndx != SHN_UNDEF)
			file->text = address;
		if (name && GELF_ST_TYPE(elf.st_info) == STT_FUNC)
			catalog_add(file->symbols,
				    &(struct symbol){ .id = i, .nr_names = 1, .names = &name });
	}
}

/*
 * In vmlinux, name and offset must both agree, which also tells another build from this
 * one. A module's sections are laid out as it loads, with .text first: there the offset
 * only serves to tell functions of one name apart.
 */
static Dwarf_Addr find_address(const struct debug_file *file, const struct symbol *symbol)
{
	struct catalog_match match;
	GElf_Addr address = 0;
	int count = 0;

	for (bool found = catalog_first(file->symbols, symbol->names[0], &match); found;
	     found = catalog_next(file->symbols, &match)) {
		GElf_Sym elf;

		if (strcmp(match.symbol->names[0], symbol->names[0]) != 0)
			continue;
		dwfl_module_getsym_info(file->module, (int)match.symbol->id, &elf, &address, NULL,
					NULL, NULL);
		if (elf.st_value - file->text == symbol->offset)
			return address;
		count++;
	}
	return count == 1 && !file->text ? address : 0;
}

static bool is_called(struct definition *definition, const char *name)
{
	const char *own = dwarf_diename(&definition->function) ?: "";

	return strlen(own) == name_stem_length(name) && !strncmp(own, name, strlen(own));
}

/* GCC 12 lets a function begin after its patchable entry, which has up to so many bytes. */
#define PATCHABLE_ENTRY 12

static struct definition *find_definition(struct debug_file *file, const struct symbol *symbol)
{
	struct definition key, *found;

	if (!file->symbols) {
		read_symbols(file);
		read_definitions(file);
	}
	key.address = find_address(file, symbol);
	if (!key.address || !file->definitions)
		return NULL;
	for (unsigned int skipped = 0; skipped <= PATCHABLE_ENTRY; skipped++, key.address++) {
		found = bsearch(&key, file->definitions, file->nr_definitions, sizeof(key),
				by_address);
		if (found)
			return !skipped || is_called(found, symbol->names[0]) ? found : NULL;
	}
	return NULL;
}

const struct source_line *debug_file_find(struct debug_file *file, const struct symbol *symbol)
{
	const struct definition *found = find_definition(file, symbol);

	return found ? &found->source : NULL;
}

static void read_signatures(struct debug_file *file)
{
	struct dwarf_types *types = dwarf_types_new();

	for (size_t i = 0; i < file->nr_definitions; i++)
		file->definitions[i].signature =
			dwarf_types_add_function(types, &file->definitions[i].function);
	file->types = btf_types_new(dwarf_types_finish(types));
}

struct signature debug_file_signature(struct debug_file *file, const struct symbol *symbol)
{
	const struct definition *found = find_definition(file, symbol);

	if (found && !file->types)
		read_signatures(file);
	if (!found || !found->signature)
		return (struct signature){};
	return (struct signature){ file->types, found->signature };
}

struct signature debug_file_type(struct debug_file *file, const struct symbol *function,
				 unsigned int kind, const char *name)
{
	struct definition *definition = function ? find_definition(file, function) : NULL;
	Dwarf_Die own = {}, *unit = NULL;
	struct found_type *found;
	Dwarf_Addr bias;
	char *key;

	if (definition)
		dwarf_diecu(&definition->function, &own, NULL, NULL);
	key = xasprintf("%p %u %s", own.addr, kind, name);
	HASH_FIND(hh, file->found, key, strlen(key), found);
	if (found) {
		free(key);
		return found->type;
	}
	found = xcalloc(1, sizeof(*found));
	if (definition)
		found->type = dwarf_types_find(&own, kind, name);
	while (!found->type.id && (unit = dwfl_module_nextcu(file->module, unit, &bias)))
		found->type = dwarf_types_find(unit, kind, name);
	HASH_ADD_KEYPTR(hh, file->found, key, strlen(key), found);
	return found->type;
}
