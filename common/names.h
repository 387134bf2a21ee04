/* SPDX-License-Identifier: GPL-2.0 */
/* What a symbol's name means, and how a glob matches it. For the module and the tool. */
#ifndef XTRACE_COMMON_NAMES_H
#define XTRACE_COMMON_NAMES_H

#ifdef __KERNEL__
#include <linux/glob.h>
#include <linux/string.h>
#else
#include <fnmatch.h>
#include <stdbool.h>
#include <string.h>
#define glob_match(glob, text) (!fnmatch(glob, text, 0))
#endif
#include <xtrace/netlink.h>

/*
 * The text that no engine patches, as X(name, NAME). It lies between __name_text_start and
 * __name_text_end. The innermost comes first: from 6.3, cpuidle lies within noinstr.
 */
#define FORBIDDEN_TEXTS(X) \
	X(cpuidle, CPUIDLE) X(noinstr, NOINSTR) X(entry, ENTRY) X(kprobes, KPROBES)

/* The length of @name without a clone's suffix, such as ".isra.0". */
static inline size_t name_stem_length(const char *name)
{
	return *name ? strchrnul(name + 1, '.') - name : 0;
}

/* A glob matches a name with or without its clone's suffix. */
static inline bool name_matches(const char *glob, const char *name)
{
	char stem[XTRACE_MAX_PATTERN];
	size_t length;

	if (!strcmp(glob, "*") || glob_match(glob, name))
		return true;
	length = name_stem_length(name);
	if (!name[length] || length >= sizeof(stem))
		return false;
	memcpy(stem, name, length);
	stem[length] = '\0';
	return glob_match(glob, stem);
}

/* @globs ends with NULL. Their only wildcard is '*', so a literal prefix rules most out. */
static inline bool name_is_among(const char *const *globs, const char *name)
{
	for (; *globs; globs++) {
		const char *glob = *globs, *rest = name;

		for (; *glob && *glob == *rest; glob++)
			rest++;
		if ((!*glob || *glob == '*') && name_matches(*globs, name))
			return true;
	}
	return false;
}

/* A text symbol that is no function: the padding before one, or a bound of a section or of data. */
static inline bool name_is_marker(const char *name)
{
	if (name[0] != '_')
		return name[0] == '$';
	if (!strncmp(name, "__pfx_", 6) || !strncmp(name, "__cfi_", 6) ||
	    !strncmp(name, "__indirect_thunk_", 17) || !strcmp(name, "_stext"))
		return true;
	return strstr(name, "_text") &&
	       (!strcmp(name, "_text") || !strcmp(name, "__pi__text") ||
		glob_match("__*_text_start", name) || glob_match("__*_text_end", name));
}

/* The length of the parent's name if @name is that of a cold part, else 0. */
static inline size_t name_cold_parent_length(const char *name)
{
	const char *suffix = strchr(name, '.');

	suffix = suffix ? strstr(suffix, ".cold") : NULL;
	return suffix ? suffix - name : 0;
}

/* module_init() and module_exit() give their functions these aliases. */
static inline bool name_is_module_alias(const char *name)
{
	return !strcmp(name, "init_module") || !strcmp(name, "cleanup_module");
}

#endif
