// SPDX-License-Identifier: GPL-2.0
/*
 * GCC renames a function whose parameters it changes. Clang drops a static function's
 * constant or unused parameters, and its unused result, under the same name. BTF does not
 * show that; only DWARF does.
 */
#include "symbols/convention.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "symbols/kallsyms.h"
#include "symbols/source.h"

static bool kernel_is_built_by_clang(void)
{
	static int known = -1;
	char version[512];
	FILE *file;

	if (known >= 0)
		return known;
	file = fopen("/proc/version", "re");
	known = file && fgets(version, sizeof(version), file) && strstr(version, "clang version");
	if (file)
		fclose(file);
	return known;
}

/* Of a module's functions, only those that it exports are shown as global. */
static struct catalog *read_global_functions(void)
{
	struct catalog *functions = catalog_new();
	struct kallsyms symbols;

	kallsyms_read_proc(&symbols);
	for (size_t i = 0; i < symbols.count; i++)
		if (symbols.items[i].type == 'T')
			catalog_add(functions,
				    &(struct symbol){ .nr_names = 1,
						      .names = &symbols.items[i].name,
						      .module = symbols.items[i].module });
	kallsyms_free(&symbols);
	return functions;
}

static bool is_global(const struct symbol *symbol)
{
	static struct catalog *functions;
	struct catalog_match match;

	if (!functions)
		functions = read_global_functions();
	for (bool found = catalog_first(functions, symbol->names[0], &match); found;
	     found = catalog_next(functions, &match))
		if (!strcmp(match.symbol->module, symbol->module))
			return true;
	return false;
}

static bool keeps_declared_convention(const struct symbol *symbol)
{
	const struct source_line *source;

	if (!(symbol->flags & XTRACE_FUNCTION_XRAY) && !kernel_is_built_by_clang())
		return true;
	if (is_global(symbol))
		return true;
	source = source_find(symbol);
	return source && !source->reshaped;
}

struct prototype *prototype_in_force(struct catalog *catalog, const struct symbol *symbol,
				     unsigned int alias, unsigned int arguments)
{
	struct prototype *prototype = prototype_read(catalog, symbol, alias, arguments);

	if (!prototype || keeps_declared_convention(symbol))
		return prototype;
	free(prototype);
	return NULL;
}
