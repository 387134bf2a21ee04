// SPDX-License-Identifier: GPL-2.0
/* What a module or a vmlinux offers for tracing, read from the file. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "symbols/xray_map.h"

#define TEXT_NAME(name, NAME) #name,
static const char *const forbidden_texts[] = { FORBIDDEN_TEXTS(TEXT_NAME) };

/* By the index of its first name in binary.functions. */
struct sites {
	bool fentry;
	const struct xray_function *sleds;
};

struct listing {
	const struct binary *binary;
	struct catalog *catalog;
	char *module;
	struct binary_range text;
	struct binary_range forbidden[ARRAY_SIZE(forbidden_texts)];
};

static char *module_name(const struct binary *binary)
{
	struct binary_range range;
	const char *info, *end;

	if (!binary->relocatable || !binary_section(binary, ".modinfo", &range))
		return NULL;
	info = binary_bytes(binary, range.start, range.end - range.start);
	if (!info)
		return NULL;
	for (end = info + (range.end - range.start); info < end;
	     info += strnlen(info, end - info) + 1)
		if (end - info > 5 && !memcmp(info, "name=", 5))
			return xstrndup(info + 5, end - info - 5);
	return NULL;
}

/* In a module each is a section; vmlinux has them all in .text, between symbols. */
static void find_forbidden_texts(struct listing *listing)
{
	for (size_t i = 0; i < ARRAY_SIZE(forbidden_texts); i++) {
		char section[32], start[32], end[32];

		snprintf(section, sizeof(section), ".%s.text", forbidden_texts[i]);
		snprintf(start, sizeof(start), "__%s_text_start", forbidden_texts[i]);
		snprintf(end, sizeof(end), "__%s_text_end", forbidden_texts[i]);
		if (!binary_section(listing->binary, section, &listing->forbidden[i]))
			binary_between(listing->binary, start, end, &listing->forbidden[i]);
	}
}

static void find_fentry_sites(const struct binary *binary, struct sites *sites)
{
	struct binary_range range;
	uint64_t *addresses;
	size_t count;

	if (!binary_section(binary, binary->arch->entry_table, &range) &&
	    !binary_between(binary, "__start_mcount_loc", "__stop_mcount_loc", &range))
		return;
	addresses = binary_table(binary, &range, &count);
	for (size_t i = 0; addresses && i < count; i++) {
		uint64_t site = binary_address(binary,
					       addresses[i] + binary->arch->entry_table_lead);
		const struct binary_function *function = binary_function_at(binary, site);

		if (function)
			sites[function - binary->functions].fentry = true;
	}
	free(addresses);
}

/* Sets @symbol's flags, and names in @refusal a sled that xtrace.ko would not understand. */
static void judge_sleds(const struct xray_function *function, struct symbol *symbol, char *refusal,
			size_t size)
{
	symbol->flags |= XTRACE_FUNCTION_XRAY;
	for (size_t i = 0; i < function->nr_sleds; i++) {
		const struct xray_sled *sled = &function->sleds[i];

		if (sled->version != XRAY_MAP_VERSION)
			snprintf(refusal, size, "xray-version-%u", sled->version);
		else if (sled->kind > XRAY_ENTRY_ARGUMENT)
			snprintf(refusal, size, "xray-kind-%u", sled->kind);
		else if (sled->kind == XRAY_ENTRY_ARGUMENT)
			symbol->flags |= XTRACE_FUNCTION_LOGS_ARG;
	}
}

static void add_function(struct listing *listing, const struct binary_function *function,
			 const struct sites *sites)
{
	const struct binary *binary = listing->binary;
	struct symbol symbol = {
		.id = listing->catalog->nr_symbols + 1,
		.offset = function->address - listing->text.start,
		.module = listing->module,
	};
	const char **names = NULL;
	char refusal[32] = "";

	for (const struct binary_function *alias = function;
	     alias < binary->functions + binary->nr_functions &&
	     alias->address == function->address;
	     alias++)
		*ARRAY_APPEND(names, symbol.nr_names) = alias->name;
	symbol.names = names;

	if (sites->sleds)
		judge_sleds(sites->sleds, &symbol, refusal, sizeof(refusal));
	if (*refusal)
		symbol.refused = refusal;
	if (!strcmp(function->section, ".init.text"))
		symbol.flags |= XTRACE_FUNCTION_INIT;
	/* The kernel frees these before any module can load. */
	if (!binary->relocatable &&
	    (symbol.flags & XTRACE_FUNCTION_INIT || !strcmp(function->section, ".exit.text")))
		symbol.refused = "init";
	for (size_t i = ARRAY_SIZE(forbidden_texts); i--;)
		if (function->address >= listing->forbidden[i].start &&
		    function->address < listing->forbidden[i].end)
			symbol.refused = forbidden_texts[i];
	catalog_add(listing->catalog, &symbol);
	free(names);
}

struct catalog *xray_map_catalog(const char *path)
{
	struct xray_map *map = xray_map_open(path);
	struct listing listing = {};
	const struct binary *binary;
	struct sites *sites;

	if (!map)
		return NULL;
	binary = listing.binary = map->binary;
	if (!binary->arch) {
		char *known = arch_titles();

		complain("%s is not for %s, whose sleds are all that xtrace knows", path, known);
		free(known);
		xray_map_close(map);
		return NULL;
	}
	sites = xcalloc(binary->nr_functions + 1, sizeof(*sites));
	find_fentry_sites(binary, sites);
	/* A weak function that another has replaced keeps its sleds, but has no symbol. */
	for (size_t i = 0; i < map->nr_functions; i++)
		if (map->functions[i].symbol)
			sites[map->functions[i].symbol - binary->functions].sleds =
				&map->functions[i];

	listing.catalog = catalog_new();
	listing.module = module_name(binary);
	binary_section(binary, ".text", &listing.text);
	find_forbidden_texts(&listing);
	for (size_t i = 0; i < binary->nr_functions; i++)
		if (sites[i].fentry || sites[i].sleds)
			add_function(&listing, &binary->functions[i], &sites[i]);

	if (!listing.catalog->nr_symbols) {
		if (!binary->nr_functions)
			complain("%s has no symbols; give a copy that has not been stripped", path);
		else
			complain("%s has neither XRay sleds nor fentry sites", path);
		catalog_free(listing.catalog);
		listing.catalog = NULL;
	}
	free(listing.module);
	free(sites);
	xray_map_close(map);
	return listing.catalog;
}
