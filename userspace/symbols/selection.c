// SPDX-License-Identifier: GPL-2.0
/* From patterns to functions. */
#include "symbols/selection.h"

#include <fnmatch.h>
#include <regex.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "symbols/source.h"
#include "symbols/unmatched.h"

#define MAX_COMPLAINTS 10
#define MAX_REASONS 16

/* What the patterns have made of one symbol so far. */
struct verdict {
	uint8_t role; /* the strongest that matched, or 0 */
	uint8_t alias;
	bool named, typed, first_argument;
};

struct resolver {
	struct catalog *catalog;
	unsigned int flags;
	struct verdict *verdicts;
	bool waits, any_usable;
	unsigned int failures, idle_entries;
	const char *awaited; /* the module of the last note */
};

/* What one pattern has matched. */
struct tally {
	const struct symbol *any;
	bool usable;
	bool lacks_sources; /* it is a src: entry, and no function's source is known */
};

static bool leaves_out(enum pattern_role role)
{
	return role == PATTERN_NEVER || role == PATTERN_EXCLUDE;
}

static bool in_module(const struct pattern *pattern, const struct symbol *symbol)
{
	return pattern_takes_module(pattern, symbol->module) &&
	       (!pattern->has_offset || pattern->offset == symbol->offset);
}

/* A compiler's list names much that is inlined, not built, or cannot be traced. */
static bool is_clangs(const struct pattern *pattern)
{
	return pattern->role == PATTERN_ALWAYS || pattern->role == PATTERN_NEVER;
}

static void mark(struct resolver *resolver, const struct pattern *pattern,
		 const struct symbol *symbol, unsigned int alias, bool named, struct tally *tally)
{
	struct verdict *verdict = &resolver->verdicts[symbol - resolver->catalog->symbols];

	if (!verdict->role || (named && !verdict->named))
		verdict->alias = alias <= UINT8_MAX ? alias : 0;
	verdict->role = MAX(verdict->role, pattern->role);
	if (!leaves_out(pattern->role)) {
		verdict->named |= named;
		verdict->typed |= named && !*pattern->origin;
		verdict->first_argument |= pattern->first_argument;
	}
	tally->any = symbol;
	tally->usable |= !symbol->refused || resolver->flags & SELECT_REFUSED;
}

static void match_name(struct resolver *resolver, const struct pattern *pattern,
		       struct tally *tally)
{
	struct catalog_match match;

	for (bool found = catalog_first(resolver->catalog, pattern->glob, &match); found;
	     found = catalog_next(resolver->catalog, &match))
		if (in_module(pattern, match.symbol))
			mark(resolver, pattern, match.symbol, match.alias, true, tally);
}

/* The longest run of literal characters, which every name that matches has in it. */
static char *longest_literal(const char *glob)
{
	const char *longest = glob;
	size_t most = 0;

	/* Where a set or an escape ends is fnmatch()'s business. */
	for (;;) {
		size_t length = strcspn(glob, "*?[\\");

		if (length > most) {
			longest = glob;
			most = length;
		}
		glob += length;
		if (*glob != '*' && *glob != '?')
			return xstrndup(longest, most);
		glob++;
	}
}

static void match_glob(struct resolver *resolver, const struct pattern *pattern,
		       struct tally *tally)
{
	char *literal = longest_literal(pattern->glob);

	for (size_t i = 0; i < resolver->catalog->nr_symbols; i++) {
		const struct symbol *symbol = &resolver->catalog->symbols[i];

		for (unsigned int alias = 0; alias < symbol->nr_names; alias++) {
			const char *name = symbol->names[alias];

			/* The search spares nearly all names the cost of fnmatch(). */
			if (strstr(name, literal) && name_matches(pattern->glob, name) &&
			    in_module(pattern, symbol)) {
				mark(resolver, pattern, symbol, alias, false, tally);
				break;
			}
		}
	}
	free(literal);
}

static void match_regex(struct resolver *resolver, const struct pattern *pattern,
			const regex_t *regex, struct tally *tally)
{
	for (size_t i = 0; i < resolver->catalog->nr_symbols; i++) {
		const struct symbol *symbol = &resolver->catalog->symbols[i];

		for (unsigned int alias = 0; alias < symbol->nr_names; alias++) {
			const char *name = symbol->names[alias];
			char *stem = xstrndup(name, name_stem_length(name));

			if (!regexec(regex, stem, 0, NULL, 0))
				mark(resolver, pattern, symbol, alias, false, tally);
			free(stem);
		}
	}
}

/* The compiler saw the path from some directory or other: any tail of it may match. */
static bool path_matches(const char *glob, const regex_t *regex, const char *path)
{
	while (!strncmp(glob, "./", 2))
		glob += 2;
	while (regex ? regexec(regex, path, 0, NULL, 0) : fnmatch(glob, path, 0)) {
		path = strchr(path, '/');
		if (!path)
			return false;
		path++;
	}
	return true;
}

/* Returns whether any function's source was known. */
static bool match_source(struct resolver *resolver, const struct pattern *pattern,
			 const regex_t *regex, struct tally *tally)
{
	bool known = false;

	for (size_t i = 0; i < resolver->catalog->nr_symbols; i++) {
		const struct symbol *symbol = &resolver->catalog->symbols[i];
		const struct source_line *source = source_find(symbol);

		known |= !!source;
		if (source && path_matches(pattern->glob, regex, source->path))
			mark(resolver, pattern, symbol, 0, false, tally);
	}
	return known;
}

static void match(struct resolver *resolver, const struct pattern *pattern, struct tally *tally)
{
	regex_t compiled, *regex = pattern->is_regex ? &compiled : NULL;

	/* It has compiled once, when its list was read. */
	if (regex && regcomp(regex, pattern->glob, REG_EXTENDED | REG_NOSUB))
		die("out of memory");
	if (pattern->by_source)
		tally->lacks_sources = !match_source(resolver, pattern, regex, tally);
	else if (regex)
		match_regex(resolver, pattern, regex, tally);
	else if (is_glob(pattern->glob))
		match_glob(resolver, pattern, tally);
	else
		match_name(resolver, pattern, tally);
	if (regex)
		regfree(regex);
}

static bool reaches_later_modules(const struct resolver *resolver, const struct pattern *pattern)
{
	return resolver->flags & SELECT_LATER_MODULES && pattern->module && !pattern->has_offset &&
	       strcmp(pattern->module, CORE_MODULE) != 0;
}

static bool may_complain(struct resolver *resolver)
{
	return resolver->failures++ < MAX_COMPLAINTS;
}

static bool may_wait(const struct resolver *resolver, const struct pattern *pattern)
{
	return resolver->waits || resolver->flags & SELECT_QUIET || leaves_out(pattern->role) ||
	       module_is_installed(pattern);
}

static void judge_unmatched(struct resolver *resolver, const struct pattern *pattern)
{
	bool quiet = resolver->flags & SELECT_QUIET;

	if (reaches_later_modules(resolver, pattern)) {
		if (resolver->awaited && !strcmp(resolver->awaited, pattern->module))
			return;
		if (!module_is_present(resolver->catalog, pattern) && may_wait(resolver, pattern)) {
			if (!quiet && !leaves_out(pattern->role))
				note("module %s is not loaded; waiting for it", pattern->module);
			resolver->awaited = pattern->module;
			return;
		}
	}
	if (is_clangs(pattern) && !pattern->module) {
		if (!quiet && resolver->idle_entries++ < MAX_COMPLAINTS)
			note("%s'%s' matches no function", pattern->origin, pattern->glob);
		return;
	}
	if (pattern->role == PATTERN_NEVER)
		return;
	/* It may be for the module that is awaited. */
	if (pattern->role == PATTERN_EXCLUDE && !pattern->module && resolver->awaited)
		return;
	if (pattern->role == PATTERN_EXCLUDE &&
	    (is_glob(pattern->glob) || resolver->flags & SELECT_RECORDED))
		warning("-x '%s' matches no function", pattern->glob);
	else if (may_complain(resolver))
		complain_of_no_match(resolver->catalog, resolver->flags, pattern);
}

/* A list may be ftrace's own, or a compiler's. What only xtrace cannot have is counted in a note. */
static bool may_skip(const struct resolver *resolver, const struct pattern *pattern,
		     const struct symbol *symbol)
{
	bool has_site = strcmp(symbol->refused, "notrace") != 0 &&
			strcmp(symbol->refused, "noinstr") != 0;

	return *pattern->origin && resolver->any_usable && (has_site || is_clangs(pattern));
}

static void judge(struct resolver *resolver, const struct pattern *pattern,
		  const struct tally *tally)
{
	if (tally->lacks_sources) {
		if (may_complain(resolver))
			complain("%ssrc: needs debug information; %s", pattern->origin,
				 SOURCE_REMEDY);
	} else if (!tally->any) {
		judge_unmatched(resolver, pattern);
	} else if (!tally->usable && !leaves_out(pattern->role) &&
		   !may_skip(resolver, pattern, tally->any) &&
		   !leaves_out(resolver->verdicts[tally->any - resolver->catalog->symbols].role) &&
		   may_complain(resolver)) {
		complain("%s'%s' cannot be traced (%s): %s", pattern->origin, pattern->glob,
			 tally->any->refused, refusal_explanation(tally->any->refused));
	}
}

/* Patterns excuse one another, so all are matched before any is judged, and -x is judged last. */
static void apply(struct resolver *resolver, const struct selection *selection)
{
	struct tally *tallies = xcalloc(selection->nr_patterns, sizeof(*tallies));
	const struct pattern *patterns = selection->patterns;

	for (size_t i = 0; i < selection->nr_patterns; i++) {
		match(resolver, &patterns[i], &tallies[i]);
		resolver->any_usable |= tallies[i].usable && !leaves_out(patterns[i].role);
	}
	for (size_t i = 0; i < selection->nr_patterns; i++)
		if (patterns[i].role != PATTERN_EXCLUDE)
			judge(resolver, &patterns[i], &tallies[i]);
	for (size_t i = 0; i < selection->nr_patterns; i++)
		if (patterns[i].role == PATTERN_EXCLUDE)
			judge(resolver, &patterns[i], &tallies[i]);
	free(tallies);
}

struct skipped {
	const char *reasons[MAX_REASONS];
	size_t counts[MAX_REASONS];
	size_t total;
};

static void count_skipped(struct skipped *skipped, const char *reason)
{
	skipped->total++;
	for (int i = 0; i < MAX_REASONS; i++) {
		if (!skipped->reasons[i] || !strcmp(skipped->reasons[i], reason)) {
			skipped->reasons[i] = reason;
			skipped->counts[i]++;
			return;
		}
	}
}

static void say_skipped(const struct skipped *skipped)
{
	char reasons[MAX_REASONS * 64], *end = reasons;

	if (!skipped->total)
		return;
	for (int i = 0; i < MAX_REASONS && skipped->reasons[i]; i++)
		end += sprintf(end, "%s%zu %.32s", i ? ", " : "", skipped->counts[i],
			       skipped->reasons[i]);
	note("skipped %zu function%s that cannot be traced (%s); 'list --refused' names them",
	     skipped->total, plural(skipped->total), reasons);
}

static void gather_choices(const struct resolver *resolver, bool all, struct choices *choices)
{
	struct skipped skipped = {};

	for (size_t i = 0; i < resolver->catalog->nr_symbols; i++) {
		const struct symbol *symbol = &resolver->catalog->symbols[i];
		const struct verdict *verdict = &resolver->verdicts[i];

		if (verdict->role ? leaves_out(verdict->role) : !all)
			continue;
		if (symbol->refused && !(resolver->flags & SELECT_REFUSED)) {
			count_skipped(&skipped, symbol->refused);
			continue;
		}
		*ARRAY_APPEND(choices->items, choices->count) = (struct choice){
			.symbol = symbol,
			.alias = verdict->role ? verdict->alias : symbol->alias,
			.named = verdict->typed,
			.first_argument = verdict->first_argument,
		};
	}
	if (!(resolver->flags & SELECT_QUIET))
		say_skipped(&skipped);
}

/* In the order of the roles, because the last rule that matches decides. */
static void gather_rules(const struct resolver *resolver, const struct selection *selection,
			 bool absent_only, struct choices *choices)
{
	choices->nr_rules = 0;
	for (enum pattern_role role = PATTERN_INCLUDE; role <= PATTERN_EXCLUDE; role++) {
		for (size_t i = 0; i < selection->nr_patterns; i++) {
			const struct pattern *pattern = &selection->patterns[i];
			bool later = reaches_later_modules(resolver, pattern);
			struct catalog_match match;

			if (pattern->role != role || pattern->by_source || pattern->is_regex)
				continue;
			if (leaves_out(role) ? !choices->nr_rules || (pattern->module && !later) :
					       !later)
				continue;
			if (absent_only && !leaves_out(role) &&
			    catalog_first(resolver->catalog, pattern->glob, &match))
				continue;
			*ARRAY_APPEND(choices->rules, choices->nr_rules) = (struct rule){
				pattern->module ?: "*", pattern->glob, leaves_out(role)
			};
		}
	}
}

static bool gather(const struct resolver *resolver, const struct selection *selection,
		   struct choices *choices)
{
	bool all = resolver->flags & SELECT_ALL_BY_DEFAULT, includes = false;

	for (size_t i = 0; i < selection->nr_patterns; i++)
		includes |= !leaves_out(selection->patterns[i].role);
	gather_choices(resolver, all && !includes, choices);

	/* A rule for a loaded module follows it through a reload, if there is room for it. */
	gather_rules(resolver, selection, false, choices);
	if (choices->nr_rules > XTRACE_MAX_RULES)
		gather_rules(resolver, selection, true, choices);
	if (choices->nr_rules > XTRACE_MAX_RULES) {
		complain("more than %d patterns wait for modules; load them first, or use globs",
			 XTRACE_MAX_RULES);
		return false;
	}
	for (size_t i = 0; choices->nr_rules && i < selection->nr_patterns; i++) {
		if (selection->patterns[i].is_regex && leaves_out(selection->patterns[i].role)) {
			complain(
				"%sthis expression cannot be applied to a module that loads later; use only . * and [sets]",
				selection->patterns[i].origin);
			return false;
		}
	}
	if (choices->count || choices->nr_rules || (all && !includes))
		return true;
	if (!includes)
		complain("the selection only leaves functions out; add '*' to start from all");
	else if (resolver->any_usable)
		complain("the selection leaves out all that it selects");
	else
		complain("nothing in the selection matches a function that can be traced");
	return false;
}

bool selection_resolve(const struct selection *selection, struct catalog *catalog,
		       unsigned int flags, struct choices *choices)
{
	struct resolver resolver = {
		.catalog = catalog,
		.flags = flags,
		.waits = selection->waits,
		.verdicts = xcalloc(catalog->nr_symbols, sizeof(struct verdict)),
	};
	bool resolved;

	*choices = (struct choices){};
	apply(&resolver, selection);
	if (resolver.idle_entries > MAX_COMPLAINTS)
		note("nor do %u more entries", resolver.idle_entries - MAX_COMPLAINTS);
	if (resolver.failures > MAX_COMPLAINTS)
		complain("and %u more like these", resolver.failures - MAX_COMPLAINTS);
	resolved = !resolver.failures && gather(&resolver, selection, choices);
	if (!resolved)
		choices_free(choices);
	free(resolver.verdicts);
	return resolved;
}

void choices_free(struct choices *choices)
{
	free(choices->items);
	free(choices->rules);
	*choices = (struct choices){};
}
