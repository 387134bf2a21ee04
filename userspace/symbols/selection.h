/* SPDX-License-Identifier: GPL-2.0 */
/* A SELECTION as the user wrote it, and the functions that it comes to. */
#ifndef XTRACE_SYMBOLS_SELECTION_H
#define XTRACE_SYMBOLS_SELECTION_H

#include <xtrace/plan.h>

#include "symbols/catalog.h"

#define SELECTION_MAX_PATTERNS 262144
#define SELECTION_MAX_GLOBS 4096
#define SELECTION_MAX_LIST_SIZE (16 << 20)

/* Each overrules those before it. */
enum pattern_role {
	PATTERN_INCLUDE = 1,
	PATTERN_NEVER,	 /* a list's [never] */
	PATTERN_ALWAYS,	 /* a list's [always] */
	PATTERN_EXCLUDE, /* -x */
};

struct pattern {
	char *module; /* a glob, with underscores for dashes; NULL for any */
	char *glob;
	char *origin; /* to begin a message: "FILE:LINE: " if from a list, else "" */
	enum pattern_role role;
	bool by_source;	     /* @glob is for the path of the source file */
	bool first_argument; /* "=arg1" */
	bool is_regex;	     /* @glob is an extended regular expression instead */
	bool has_offset;     /* "name@0x1a2b30": only the function at @offset */
	uint32_t offset;
};

/* Starts zeroed. */
struct selection {
	struct pattern *patterns;
	size_t nr_patterns, nr_globs;
	bool waits; /* for a module even if none of that name is installed */
};

/* For the command line: each reports what is wrong, and ends the program. */
void selection_add(struct selection *selection, const char *patterns);
void selection_exclude(struct selection *selection, const char *patterns);
void selection_add_list(struct selection *selection, const char *path);
void selection_free(struct selection *selection);

/* These return NULL, or what is wrong, for the caller to free. */
char *selection_parse(struct selection *selection, const char *patterns,
		      const struct pattern *model);
char *selection_parse_list(struct selection *selection, const char *name, const char *text,
			   size_t size);

bool is_glob(const char *text);

struct choice {
	const struct symbol *symbol;
	uint8_t alias;	     /* the name that the user gave */
	bool named;	     /* on the command line and by no glob, so not to be skipped */
	bool first_argument; /* a list asked for "=arg1" */
	bool under;	     /* --under names it */
	struct xtrace_capture capture;
	struct xtrace_plan *plan; /* or NULL */
	uint64_t dropped_at; /* from an engine: its clock when --max-overhead dropped it, or 0 */
};

/* For the functions of modules that load later. The last that matches decides. */
struct rule {
	const char *module;
	const char *glob;
	bool exclude;
};

/* It points into the selection and the catalog. */
struct choices {
	struct choice *items; /* in the catalog's order */
	size_t count;
	struct rule *rules;
	size_t nr_rules;
};

/* Choose what cannot be traced too, as "list" does. */
#define SELECT_REFUSED (1U << 0)
/* Make rules, and accept the name of a module that is not loaded. */
#define SELECT_LATER_MODULES (1U << 1)
/* If the selection only leaves functions out, it leaves them out of everything. */
#define SELECT_ALL_BY_DEFAULT (1U << 2)
/* The catalog is a recording's, which changes the wording of errors. */
#define SELECT_RECORDED (1U << 3)
/* Say nothing of what is skipped or waited for. */
#define SELECT_QUIET (1U << 4)

/* Returns false, having said why, if a pattern matches nothing that can be chosen. */
bool selection_resolve(const struct selection *selection, struct catalog *catalog,
		       unsigned int flags, struct choices *choices);
void choices_free(struct choices *choices);

#endif
