// SPDX-License-Identifier: GPL-2.0
#include "symbols/catalog.h"

#include <string.h>
#include <xxhash.h>

#include "base/memory.h"

struct name_link {
	uint32_t symbol, alias;
	uint32_t next; /* in its bucket; links count from 1 */
};

/* Names hash by their stem, so that a function's clones are in its bucket. */
struct catalog_index {
	uint32_t *buckets;
	uint32_t mask;
	struct name_link links[];
};

struct catalog *catalog_new(void)
{
	struct catalog *catalog = xcalloc(1, sizeof(*catalog));

	arena_init(&catalog->arena);
	return catalog;
}

static void drop_index(struct catalog *catalog)
{
	if (!catalog->index)
		return;
	free(catalog->index->buckets);
	free(catalog->index);
	catalog->index = NULL;
}

void catalog_free(struct catalog *catalog)
{
	if (!catalog)
		return;
	obstack_free(&catalog->arena, NULL);
	drop_index(catalog);
	free(catalog->symbols);
	free(catalog);
}

/* A module's functions come together, and share one copy of its name. */
static const char *keep_module(struct catalog *catalog, const char *module)
{
	const char *last = catalog->nr_symbols ? catalog->symbols[catalog->nr_symbols - 1].module :
						 "";

	if (!module)
		return CORE_MODULE;
	return strcmp(last, module) ? arena_copy_string(&catalog->arena, module) : last;
}

struct symbol *catalog_add(struct catalog *catalog, const struct symbol *symbol)
{
	const char **names = arena_allocate(&catalog->arena, symbol->nr_names * sizeof(*names));
	const char *module = keep_module(catalog, symbol->module);
	struct symbol *copy = ARRAY_APPEND(catalog->symbols, catalog->nr_symbols);

	drop_index(catalog);
	for (unsigned int i = 0; i < symbol->nr_names; i++)
		names[i] = arena_copy_string(&catalog->arena, symbol->names[i]);
	*copy = *symbol;
	copy->names = names;
	copy->module = module;
	copy->refused = arena_copy_string(&catalog->arena, symbol->refused);
	return copy;
}

static uint32_t hash_stem(const char *name)
{
	return (uint32_t)XXH3_64bits(name, name_stem_length(name));
}

static struct catalog_index *build_index(const struct catalog *catalog)
{
	struct catalog_index *index;
	uint32_t count = 0, nr_buckets = 1;

	for (size_t i = 0; i < catalog->nr_symbols; i++)
		count += catalog->symbols[i].nr_names;
	while (nr_buckets < count)
		nr_buckets *= 2;
	index = xmalloc(sizeof(*index) + (count + 1) * sizeof(*index->links));
	index->buckets = xcalloc(nr_buckets, sizeof(*index->buckets));
	index->mask = nr_buckets - 1;

	/* Backwards, so that each bucket is in the catalog's order. */
	for (size_t i = catalog->nr_symbols; i--;) {
		const struct symbol *symbol = &catalog->symbols[i];

		for (uint32_t alias = symbol->nr_names; alias--;) {
			uint32_t *bucket =
				&index->buckets[hash_stem(symbol->names[alias]) & index->mask];

			index->links[count] = (struct name_link){ i, alias, *bucket };
			*bucket = count--;
		}
	}
	return index;
}

bool catalog_first(struct catalog *catalog, const char *name, struct catalog_match *match)
{
	if (!catalog->index)
		catalog->index = build_index(catalog);
	match->name = name;
	match->next = catalog->index->buckets[hash_stem(name) & catalog->index->mask];
	return catalog_next(catalog, match);
}

bool catalog_next(const struct catalog *catalog, struct catalog_match *match)
{
	size_t length = strlen(match->name);

	while (match->next) {
		const struct name_link *link = &catalog->index->links[match->next];
		const char *name = catalog->symbols[link->symbol].names[link->alias];

		match->next = link->next;
		if (!strncmp(name, match->name, length) && (!name[length] || name[length] == '.')) {
			match->symbol = &catalog->symbols[link->symbol];
			match->alias = link->alias;
			return true;
		}
	}
	return false;
}

const char *refusal_explanation(const char *refused)
{
	static const char *const explanations[][2] = {
		{ "notrace", "it has no sled, being marked notrace or built without one" },
		{ "noinstr", "it runs where nothing may be instrumented" },
		{ "entry", "it is the kernel's entry code" },
		{ "cpuidle", "it runs while the CPU is idle" },
		{ "kprobes", "it is part of the breakpoint handling that patching relies on" },
		{ "hypervisor", "it runs in KVM's own address space" },
		{ "idmap", "it runs with the MMU off" },
		{ "out-of-range", "its module lies too far from xtrace for ftrace's branch" },
		{ "xtrace", "it is part of xtrace" },
		{ "tracer", "tracing itself runs through it" },
		{ "stack", "it switches stacks, which a BPF hook would not survive" },
		{ "no-btf",
		  "BPF attaches by BTF on this kernel, and it has none; xtrace.ko needs none" },
		{ "same-name",
		  "BPF attaches by name on this kernel, and it shares its name; xtrace.ko can trace it" },
		{ "prototype",
		  "BPF cannot pass on its arguments or result on this kernel; xtrace.ko can trace it" },
		{ "xray-", "its XRay sled is of a kind that this release does not know" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(explanations); i++)
		if (!strncmp(refused, explanations[i][0], strlen(explanations[i][0])))
			return explanations[i][1];
	return "this engine cannot attach to it";
}
