// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/functions.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/memory.h"
#include "engine/bpf/failure.h"
#include "engine/bpf/hazards.h"
#include "engine/bpf/kallsyms.h"
#include "symbols/btf.h"

#define TRACEFS "/sys/kernel/tracing"
#define FTRACE_FUNCTIONS TRACEFS "/available_filter_functions"

#define MAX_ALIASES 256 /* choice.alias is a byte */

static bool names_function(const char *name)
{
	return *name != '.' && !name_is_marker(name) && !name_cold_parent_length(name);
}

/* Adds the function whose names are @first up to @end, if they name one. */
static void add_function(struct functions *functions, const struct kallsym *first,
			 const struct kallsym *end, uint64_t text)
{
	size_t count = functions->catalog->nr_symbols;
	const char *names[MAX_ALIASES];
	struct symbol symbol = {
		.id = count + 1,
		.offset = first->address - text,
		.names = names,
		.module = first->module,
		.refused = "notrace",
	};

	for (const struct kallsym *at = first; at < end && symbol.nr_names < MAX_ALIASES; at++)
		if (names_function(at->name))
			names[symbol.nr_names++] = at->name;
	if (!symbol.nr_names || symbol.id >= XTRACE_MAX_FUNCTIONS)
		return;
	/* What module_init() and module_exit() call it is not its own name. */
	if (name_is_module_alias(names[0])) {
		const char *alias = names[0];

		names[0] = names[symbol.nr_names - 1];
		names[symbol.nr_names - 1] = alias;
	}
	catalog_add(functions->catalog, &symbol);
	*ARRAY_APPEND(functions->addresses, count) = first->address;
}

static void add_functions(struct functions *functions, const struct kallsyms *symbols,
			  const struct hazards *hazards)
{
	const struct kallsym *end = symbols->items + symbols->count, *next;
	const char *module = CORE_MODULE;
	uint64_t text = hazards->text.start;

	for (const struct kallsym *first = symbols->items; first < end; first = next) {
		for (next = first + 1; next < end && next->address == first->address;)
			next++;
		if (strcmp(first->module, module) != 0) {
			module = first->module;
			text = hazards->text.start;
			if (strcmp(module, CORE_MODULE) != 0)
				text = first->address - first->address % getpagesize();
		}
		/* The rest of the core's text was freed after boot. */
		if (text != hazards->text.start || range_has(hazards->text, first->address))
			add_function(functions, first, next, text);
	}
}

static int by_sled(const void *key, const void *element)
{
	uint64_t sled = *(const uint64_t *)key, address = *(const uint64_t *)element;

	return sled < address ? -1 : sled > address + arch_running()->max_entry_offset;
}

/* @line is "ADDRESS NAME [MODULE]". */
static void allow_address(struct functions *functions, const char *line)
{
	uint64_t sled = strtoull(line, NULL, 16), *address;

	address = bsearch(&sled, functions->addresses, functions->catalog->nr_symbols,
			  sizeof(*address), by_sled);
	if (address)
		functions->catalog->symbols[address - functions->addresses].refused = NULL;
}

/* @line is "NAME [MODULE]". It stands for all of that name, which trampolines refuse anyway. */
static void allow_name(struct catalog *catalog, char *line)
{
	const char *name = strsep(&line, " \n"), *module = CORE_MODULE;
	struct catalog_match match;

	if (line && *line++ == '[')
		module = strsep(&line, "]");
	for (bool found = catalog_first(catalog, name, &match); found;
	     found = catalog_next(catalog, &match))
		if (!strcmp(match.symbol->names[match.alias], name) &&
		    !strcmp(match.symbol->module, module))
			match.symbol->refused = NULL;
}

/* ftrace gives addresses from Linux 6.5. */
static FILE *open_ftrace_functions(bool *by_address)
{
	FILE *file = fopen(FTRACE_FUNCTIONS "_addrs", "re");

	*by_address = file;
	if (!file)
		file = fopen(FTRACE_FUNCTIONS, "re");
	if (!file && errno == ENOENT)
		die("there is no " FTRACE_FUNCTIONS "; try 'mount -t tracefs tracefs " TRACEFS
		    "', and see that the kernel has CONFIG_DYNAMIC_FTRACE");
	if (!file)
		bpf_die("read " FTRACE_FUNCTIONS);
	return file;
}

static void allow_ftrace_functions(struct functions *functions, FILE *file, bool by_address)
{
	char *line = NULL;
	size_t size;

	while (getline(&line, &size, file) > 0) {
		if (by_address)
			allow_address(functions, line);
		else
			allow_name(functions->catalog, line);
	}
	if (ferror(file))
		die("cannot read " FTRACE_FUNCTIONS ": %m");
	free(line);
}

static uint64_t address_of(const struct kallsyms *symbols, const char *name)
{
	for (size_t i = 0; i < symbols->count; i++)
		if (!strcmp(symbols->items[i].name, name))
			return symbols->items[i].address;
	return 0;
}

void functions_read(struct functions *functions)
{
	struct catalog *catalog = catalog_new();
	struct catalog_match match;
	struct kallsyms symbols;
	struct hazards hazards;
	bool by_address;
	/* First, because under lockdown this fails with EPERM, and a program only as invalid. */
	FILE *ftrace = open_ftrace_functions(&by_address);

	free(functions->addresses);
	functions->addresses = NULL;
	functions->catalog = catalog;
	kallsyms_read_text(&symbols);
	hazards_find(&hazards, &symbols);
	add_functions(functions, &symbols, &hazards);
	functions->text = hazards.text.start;
	functions->high_memory = address_of(&symbols, "high_memory");
	functions->vmemmap_base = address_of(&symbols, "vmemmap_base");
	kallsyms_free(&symbols);
	if (!functions->addresses)
		die("the kernel lists no functions");
	allow_ftrace_functions(functions, ftrace, by_address);
	fclose(ftrace);
	functions->multi_attach = by_address &&
				  catalog_first(catalog, "register_fprobe_ips", &match);
	functions->pools_returns = catalog_first(catalog, "fprobe_exit_handler", &match);
	if (catalog_first(catalog,
			  functions->pools_returns ? arch_running()->return_hook :
						     "return_to_handler",
			  &match))
		functions->return_hook = functions->addresses[match.symbol->id - 1];
	functions->shares_trampolines = catalog_first(catalog, "bpf_trampoline_multi_attach",
						      &match);

	for (size_t i = 0; i < catalog->nr_symbols; i++) {
		struct symbol *symbol = &catalog->symbols[i];

		symbol->refused = hazard_of(&hazards, symbol, functions->addresses[i]) ?:
					  symbol->refused;
		if (!symbol->refused && !functions->multi_attach)
			trampoline_target(catalog, symbol, &symbol->refused);
	}
}

/* Whether the kernel, given only @name, might find another function. The core's come first. */
static bool has_namesake(struct catalog *catalog, const struct symbol *symbol, const char *name)
{
	bool is_core = !strcmp(symbol->module, CORE_MODULE);
	struct catalog_match match;

	for (bool found = catalog_first(catalog, name, &match); found;
	     found = catalog_next(catalog, &match))
		if (match.symbol->id != symbol->id &&
		    !strcmp(match.symbol->names[match.alias], name) &&
		    (!is_core || !strcmp(match.symbol->module, CORE_MODULE)))
			return true;
	return false;
}

/* A trampoline passes on what fits the argument registers, and one result register. */
static bool fits_trampoline(const struct btf *btf, const struct btf_type *prototype)
{
	const struct btf_type *result = btf__type_by_id(btf, prototype->type);
	int64_t words = 0;

	while (btf_is_mod(result) || btf_is_typedef(result))
		result = btf__type_by_id(btf, result->type);
	if (btf_is_composite(result) || btf__resolve_size(btf, prototype->type) > 8)
		return false;
	for (int i = 0; i < btf_vlen(prototype); i++) {
		int64_t size = btf__resolve_size(btf, btf_params(prototype)[i].type);

		/* "..." has no size. */
		if (size <= 0 || size > 16)
			return false;
		words += howmany(size, 8);
	}
	return words <= arch_running()->argument_registers;
}

uint32_t trampoline_target(struct catalog *catalog, const struct symbol *symbol,
			   const char **refused)
{
	uint32_t id = btf_find_function(catalog, symbol, 0);
	const struct btf *btf = btf_of_module(symbol->module);
	const struct btf_type *function = id ? btf__type_by_id(btf, id) : NULL;

	if (has_namesake(catalog, symbol,
			 id ? btf__name_by_offset(btf, function->name_off) : symbol->names[0]))
		*refused = "same-name";
	else if (!id)
		*refused = "no-btf";
	else if (!fits_trampoline(btf, btf__type_by_id(btf, function->type)))
		*refused = "prototype";
	else
		return id;
	return 0;
}
