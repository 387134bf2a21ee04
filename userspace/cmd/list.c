// SPDX-License-Identifier: GPL-2.0
#include <string.h>

#include "base/memory.h"
#include "base/terminal.h"
#include "cmd/selecting.h"
#include "engine/choose.h"
#include "engine/engine.h"
#include "symbols/source.h"
#include "symbols/xray_map.h"

enum {
	OPTION_ENABLED = OPTION_VERB,
	OPTION_REFUSED,
	OPTION_ENGINE,
	OPTION_BINARY,
};

struct listing {
	struct selection selection;
	const char *engine, *binary;
	bool enabled, refused, source;
};

static void add_row(struct table *table, const struct choice *choice, bool with_source)
{
	const struct symbol *symbol = choice->symbol;
	const struct source_line *source = with_source ? source_find(symbol) : NULL;

	table_add_text(table, symbol->names[choice->named ? choice->alias :
					    symbol->alias ?:
							    choice->alias]);
	table_add_text(table, symbol->module);
	table_add_text(table, symbol->flags & XTRACE_FUNCTION_XRAY ? "xray" : "fentry");
	table_add_number(table, !!(symbol->flags & XTRACE_FUNCTION_ENABLED));
	table_add_text(table, symbol->refused);
	table_add_number(table, !!(symbol->flags & XTRACE_FUNCTION_LOGS_ARG));
	if (!with_source)
		return;
	table_add_text(table, source ? source->file : NULL);
	if (source)
		table_add_number(table, source->line);
	else
		table_add_null(table);
}

static void print(const struct listing *listing, const struct choices *choices)
{
	bool any_logs_argument = false;
	struct column columns[] = {
		{ "name", "FUNCTION", COLUMN_TEXT },
		{ "module", "MODULE", COLUMN_TEXT },
		{ "sleds", listing->refused ? NULL : "SLEDS", COLUMN_TEXT },
		{ "enabled", listing->refused || listing->binary ? NULL : "ENABLED",
		  COLUMN_BOOLEAN },
		{ "refused", listing->refused ? "REFUSED" : NULL, COLUMN_TEXT },
		{ "logs_argument", "LOGS ARGUMENT", COLUMN_BOOLEAN },
		{ "file", "FILE", COLUMN_TEXT },
		{ "line", "LINE", COLUMN_NUMBER },
	};
	struct table *table = table_new(columns, ARRAY_SIZE(columns) - (listing->source ? 0 : 2));

	for (size_t i = 0; i < choices->count; i++) {
		const struct symbol *symbol = choices->items[i].symbol;

		if (listing->refused != !!symbol->refused ||
		    (listing->enabled && !(symbol->flags & XTRACE_FUNCTION_ENABLED)))
			continue;
		any_logs_argument |= symbol->flags & XTRACE_FUNCTION_LOGS_ARG;
		add_row(table, &choices->items[i], listing->source);
	}
	if (!any_logs_argument)
		columns[5].title = NULL;
	pager_start();
	table_print(table, output_format());
	table_free(table);
}

static void parse(struct listing *listing, int argc, char **argv)
{
	int option;

	while ((option = next_option(argc, argv)) != -1) {
		listing->enabled |= option == OPTION_ENABLED;
		listing->refused |= option == OPTION_REFUSED;
		listing->source |= option == OPTION_DEBUG_SOURCE;
		if (option == OPTION_ENGINE)
			listing->engine = optarg;
		else if (option == OPTION_BINARY)
			listing->binary = optarg;
		selecting_option(&listing->selection, option);
	}
	/* No function is called "vmlinux", or has a slash or ".ko" in its name. */
	if (!listing->binary && optind < argc &&
	    (strchr(argv[optind], '/') || strstr(argv[optind], ".ko") ||
	     !strcmp(argv[optind], CORE_MODULE)))
		listing->binary = argv[optind++];
	selecting_operands(&listing->selection, argc, argv);
	if (listing->binary && (listing->engine || listing->enabled))
		die_usage("--engine and --enabled are for the running kernel, not for a file");
	if (listing->enabled && listing->engine && strcasecmp(listing->engine, "kmod") != 0)
		die_usage("only the kmod engine has enabled functions");
	if (listing->binary && listing->source)
		source_add_path(listing->binary);
}

static int run(int argc, char **argv)
{
	struct listing listing = {};
	unsigned int flags = SELECT_ALL_BY_DEFAULT;
	struct catalog *catalog;
	struct choices choices;
	bool resolved;

	parse(&listing, argc, argv);
	if (listing.binary)
		catalog = xray_map_catalog(listing.binary);
	else
		catalog = engine_choose(listing.enabled ? "kmod" : listing.engine)->catalog();
	if (listing.refused)
		flags |= SELECT_REFUSED;
	if (listing.enabled || !listing.selection.nr_patterns)
		flags |= SELECT_QUIET;
	resolved = catalog && selection_resolve(&listing.selection, catalog, flags, &choices);
	if (resolved) {
		print(&listing, &choices);
		choices_free(&choices);
	}
	catalog_free(catalog);
	selection_free(&listing.selection);
	return resolved ? STATUS_DONE : STATUS_FAILED;
}

static const struct option_row option_table[] = {
	INCLUDE(selecting_options),
	INCLUDE_HIDDEN(functions_option),
	{ "enabled", OPTION_ENABLED, NULL, "only those that are enabled" },
	{ "refused", OPTION_REFUSED, NULL, "those that cannot be traced, and why" },
	{ "engine", OPTION_ENGINE, "ENGINE",
	  "what kmod or bpf can trace; by default the module if it is loaded", "kmod bpf" },
	{ "binary", OPTION_BINARY, "FILE",
	  "the XRay sleds of a .ko or vmlinux instead, without loading it" },
	FORMAT_OPTIONS("for programs"),
	INCLUDE(selection_terms),
	{},
};

VERB(list, .group = VERB_PREPARE, .summary = "List the functions that can be traced",
     .usage = "[OPTIONS] [SELECTION]",
     .description = "Lists the running kernel's functions: all, or those of the SELECTION.",
     .options = option_table, .operands = "SELECTION", .run = run);
