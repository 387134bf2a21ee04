// SPDX-License-Identifier: GPL-2.0
#include "symbols/unmatched.h"

#include <fnmatch.h>
#include <glob.h>
#include <string.h>

#include "base/memory.h"
#include "base/nearest.h"
#include "symbols/modules.h"
#include "symbols/spelling.h"

#define TRACEPOINTS "/sys/kernel/tracing/events"

bool pattern_takes_module(const struct pattern *pattern, const char *module)
{
	return !pattern->module || !fnmatch(pattern->module, module, 0);
}

bool module_is_present(const struct catalog *catalog, const struct pattern *pattern)
{
	const char *previous = "";

	for (size_t i = 0; i < catalog->nr_symbols; i++) {
		const char *module = catalog->symbols[i].module;

		if (module != previous && pattern_takes_module(pattern, module))
			return true;
		previous = module;
	}
	return false;
}

static bool kernel_has_module(const struct pattern *pattern, bool built_in)
{
	const struct installed_modules *installed = modules_installed(NULL);

	for (size_t i = 0; i < installed->count; i++)
		if (installed->items[i].built_in == built_in &&
		    pattern_takes_module(pattern, installed->items[i].name))
			return true;
	return false;
}

bool module_is_installed(const struct pattern *pattern)
{
	return kernel_has_module(pattern, false);
}

static bool names_tracepoint(const struct pattern *pattern)
{
	char *path = xasprintf(TRACEPOINTS "/%s/%s/id", pattern->module ?: "*", pattern->glob);
	glob_t found;
	bool exists = !glob(path, GLOB_NOSORT, NULL, &found);

	if (exists)
		globfree(&found);
	free(path);
	return exists;
}

static void complain_of_tracepoint(struct catalog *catalog, const struct pattern *pattern)
{
	const char *system = pattern->module ?: "";
	struct catalog_match function;
	char *advice;

	if (catalog_first(catalog, pattern->glob, &function))
		advice = xasprintf("for the function of that name, type %s", pattern->glob);
	else
		advice = xasprintf("look for one with: xtracectl list '*%s*'",
				   is_glob(pattern->glob) && *system ? system : pattern->glob);
	complain("%s'%s%s%s' is a tracepoint, and xtrace traces functions; %s", pattern->origin,
		 system, *system ? ":" : "", pattern->glob, advice);
	free(advice);
}

static void complain_of_module(const struct catalog *catalog, unsigned int flags,
			       const struct pattern *pattern)
{
	const struct installed_modules *installed = &(struct installed_modules){};
	struct nearest nearest = { .wanted = pattern->module };
	const char *state = "in the recording", *previous = "";

	if (!(flags & SELECT_RECORDED)) {
		installed = modules_installed(NULL);
		state = module_is_installed(pattern) ? "loaded" : "loaded, nor installed";
	}
	for (size_t i = 0; i < catalog->nr_symbols; previous = catalog->symbols[i++].module)
		if (catalog->symbols[i].module != previous)
			nearest_offer(&nearest, catalog->symbols[i].module);
	for (size_t i = 0; i < installed->count; i++)
		nearest_offer(&nearest, installed->items[i].name);

	complain("%smodule %s is not %s%s%s", pattern->origin, pattern->module, state,
		 nearest.names[0] && !nearest.distances[0] ? "" : nearest_suggestion(&nearest),
		 flags & SELECT_LATER_MODULES ? " (--wait waits for it all the same)" : "");
}

/* What a pattern that matches nothing was probably meant as, in another tool's syntax. */
static const char *misreading(const char *glob)
{
	if (*glob == '!')
		return "to leave functions out, give them to -x";
	if (strstr(glob, "%return"))
		return "a function's returns are recorded with its calls, so leave out %return";
	if (*find_outside_groups(glob, "^$+()") || strstr(glob, ".*"))
		return "patterns are globs, such as 'vfs_*,ext4_{read,write}*', and not regular expressions";
	return *find_outside_groups(glob, "|;") ? "put commas between patterns" : NULL;
}

static void complain_of_function(struct catalog *catalog, bool recorded,
				 const struct pattern *pattern)
{
	struct nearest nearest = { .wanted = pattern->glob };
	struct catalog_match elsewhere;

	if (pattern->module && !pattern->has_offset &&
	    catalog_first(catalog, pattern->glob, &elsewhere)) {
		complain("%s%s is in %s, not in %s", pattern->origin, pattern->glob,
			 elsewhere.symbol->module, pattern->module);
		return;
	}
	for (size_t i = 0; i < catalog->nr_symbols; i++) {
		const struct symbol *symbol = &catalog->symbols[i];

		if (symbol->refused || !pattern_takes_module(pattern, symbol->module))
			continue;
		for (unsigned int alias = 0; alias < symbol->nr_names; alias++)
			nearest_offer(&nearest, symbol->names[alias]);
	}
	complain(
		"%sno function %s%s%smatches '%s'%s%s", pattern->origin,
		recorded ? "in the recording " : "", pattern->module ? "of that module " : "",
		recorded || pattern->module ? "" : "of this kernel ", pattern->glob,
		pattern->has_offset ? " at that offset" : "",
		*nearest_suggestion(&nearest) || recorded ?
			nearest.suggestion :
			"; it may be inlined, or in a module that is not loaded (write MODULE:NAME)");
}

void complain_of_no_match(struct catalog *catalog, unsigned int flags,
			  const struct pattern *pattern)
{
	bool recorded = flags & SELECT_RECORDED;
	bool lacks_module = pattern->module && !module_is_present(catalog, pattern);

	if (pattern->by_source)
		complain("%sno function with debug information is from '%s'", pattern->origin,
			 pattern->glob);
	else if (misreading(pattern->glob))
		complain("%sno function matches '%s'; %s", pattern->origin, pattern->glob,
			 misreading(pattern->glob));
	else if (!recorded && lacks_module && is_glob(pattern->glob) &&
		 kernel_has_module(pattern, true))
		complain(
			"%s%s is built into this kernel, so its functions are in no module; try '%s_*'",
			pattern->origin, pattern->module, pattern->module);
	else if (!recorded && (pattern->module || !is_glob(pattern->glob)) &&
		 names_tracepoint(pattern))
		complain_of_tracepoint(catalog, pattern);
	else if (!recorded && lacks_module && kernel_has_module(pattern, true))
		complain("%s%s is built into this kernel; type %s alone", pattern->origin,
			 pattern->module, pattern->glob);
	else if (lacks_module)
		complain_of_module(catalog, flags, pattern);
	else
		complain_of_function(catalog, recorded, pattern);
}
