/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that a selection chooses from: a kernel's, or a recording's. */
#ifndef XTRACE_SYMBOLS_CATALOG_H
#define XTRACE_SYMBOLS_CATALOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <xtrace/netlink.h>

#include "base/arena.h"
#include "common/names.h"

#define CORE_MODULE "vmlinux"

struct symbol {
	uint32_t id;	 /* as in records: not 0, and below XTRACE_MAX_FUNCTIONS */
	uint32_t offset; /* from _stext, or from the start of the module's text */
	uint32_t flags;	 /* XTRACE_FUNCTION_* */
	uint32_t alias;	 /* if it is enabled, the name that it was chosen by */
	uint32_t nr_names;
	const char *const *names; /* the first is its own; the rest are aliases */
	const char *module;	  /* CORE_MODULE for the core; NULL is taken as that */
	const char *refused;	  /* why it cannot be traced, or NULL */
	const char *build_id;	  /* of a recording's module, or NULL; it is not copied */
};

struct catalog {
	struct symbol *symbols;
	size_t nr_symbols;

	/* Private. */
	struct obstack arena;
	struct catalog_index *index;
};

struct catalog *catalog_new(void);
void catalog_free(struct catalog *catalog);
/* Copies @symbol and its strings. Earlier symbols may move. */
struct symbol *catalog_add(struct catalog *catalog, const struct symbol *symbol);

/* Walks the symbols that have a name, with or without a clone's suffix. */
struct catalog_match {
	struct symbol *symbol;
	unsigned int alias; /* which of its names it is */

	/* Private. */
	const char *name;
	uint32_t next;
};

/* for (bool found = catalog_first(c, name, &m); found; found = catalog_next(c, &m)) */
bool catalog_first(struct catalog *catalog, const char *name, struct catalog_match *match);
bool catalog_next(const struct catalog *catalog, struct catalog_match *match);

/* A refusal's reason, as the end of a sentence. */
const char *refusal_explanation(const char *refused);

#endif
