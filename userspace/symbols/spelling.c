// SPDX-License-Identifier: GPL-2.0
#include "symbols/spelling.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "symbols/modules.h"

#define BLANKS " \t"
#define KERNEL_CS "0010:"

/* What bpftrace and perf put before a kernel function, and before other things. */
static const char *const function_probes[] = { "kprobe",   "kretprobe", "k",	 "kr", "kfunc",
					       "kretfunc", "fentry",	"fexit", NULL };
static const char *const tracepoint_probes[] = { "tracepoint", "t", "rawtracepoint", "rt", NULL };
static const char *const program_probes[] = { "uprobe", "uretprobe", "u", "ur", "usdt", NULL };

/* The ] of the set that begins at @set, as fnmatch() reads it; or NULL. */
static const char *end_of_set(const char *set)
{
	const char *at = set + 1 + (set[1] == '!' || set[1] == '^');

	for (at += *at == ']'; *at && *at != ']'; at++) {
		if (at[0] == '[' && at[1] == ':' && strstr(at + 2, ":]"))
			at = strstr(at + 2, ":]") + 1;
		else if (at[0] == '\\' && at[1])
			at++;
	}
	return *at ? at : NULL;
}

const char *find_outside_groups(const char *text, const char *stops)
{
	int depth = 0;

	for (; *text && (depth || !strchr(stops, *text)); text++) {
		if (*text == '\\' && text[1])
			text++;
		else if (*text == '[')
			text = end_of_set(text) ?: text;
		else if (*text == '{')
			depth++;
		else if (*text == '}' && depth)
			depth--;
	}
	return text;
}

static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && strchr(BLANKS, end[-1]))
		*--end = '\0';
	return text + strspn(text, BLANKS);
}

/* Lists the characters of names that @set takes, with ranges. A dash is itself only at the end. */
static void spell_out_set(FILE *out, const char *set)
{
	char name[2] = "";
	int first = 0;

	fputc('[', out);
	for (name[0] = '$'; name[0] <= 'z' + 1; name[0]++) {
		bool taken = (isalnum(name[0]) || strchr("$._", name[0])) && !fnmatch(set, name, 0);

		if (taken && !first)
			first = (unsigned char)name[0];
		if (taken || !first)
			continue;
		fprintf(out, first == name[0] - 1 ? "%c" : "%c-%c", first, name[0] - 1);
		first = 0;
	}
	/* A set cannot be empty, and no name has a tilde. */
	fputs(fnmatch(set, "-", 0) ? "~]" : "-]", out);
}

/* The module matches with the kernel's glob_match(), whose sets have no ^, classes or escapes. */
static char *portable_glob(const char *glob)
{
	char *copy, *set;
	size_t size;
	FILE *out = open_memstream(&copy, &size);

	if (!out)
		die("out of memory");
	for (const char *end; *glob; glob = end + 1) {
		end = *glob == '[' ? end_of_set(glob) ?: glob : glob + (*glob == '\\' && glob[1]);
		set = xstrndup(glob, end + 1 - glob);
		if (*set == '[' && set[1] == '^')
			set[1] = '!';
		if (*set == '[' && strpbrk(set + 1, "[\\"))
			spell_out_set(out, set);
		else
			fputs(set, out);
		free(set);
	}
	if (fclose(out))
		die("out of memory");
	return copy;
}

/* Inside a [set], a dash makes a range. */
static char *module_spelling(const char *text)
{
	char *file = module_of_file(basename(text)), *module = portable_glob(file ?: text);

	for (char *dash = module; *(dash = (char *)find_outside_groups(dash, "-"));)
		*dash = '_';
	free(file);
	return module;
}

/* Cuts @text at its first colon, and returns the rest; NULL if there is none. */
static char *cut_at_colon(char *text)
{
	char *colon = (char *)find_outside_groups(text, ":");

	if (!*colon)
		return NULL;
	*colon = '\0';
	return colon + 1;
}

static bool begins_with_probe(const char *text, const char *const *probes)
{
	size_t length = strcspn(text, ":");

	for (; text[length] && *probes; probes++)
		if (strlen(*probes) == length && !strncmp(text, *probes, length))
			return true;
	return false;
}

/* "name [ext4]", as report and the kernel write it; an oops may add the module's build id. */
static char *cut_module_in_brackets(char *text)
{
	char *bracket = strrchr(text, '[');

	if (!bracket || bracket == text || !strchr(BLANKS, bracket[-1]) ||
	    text[strlen(text) - 1] != ']')
		return NULL;
	*bracket++ = '\0';
	bracket[strcspn(bracket, BLANKS "]")] = '\0';
	return bracket;
}

/* In a line of an oops, the name comes after a time, an address, a "?" or "RIP: 0010:". */
static char *skip_to_frame(char *line)
{
	char *offset = strstr(line, "+0x"), *name = offset;

	if (!offset || !strstr(offset, "/0x"))
		return line;
	while (name > line && !strchr(BLANKS, name[-1]))
		name--;
	return strncmp(name, KERNEL_CS, strlen(KERNEL_CS)) ? name : name + strlen(KERNEL_CS);
}

/* "name+0x1a/0x3c0" from an oops, "name()" from prose, "name@0x1a2b30" from report. */
static char *strip_decoration(struct pattern *pattern, char *name)
{
	char *suffix, *end;

	suffix = strstr(name, "+0x") ?: strstr(name, "()");
	if (suffix && !suffix[strspn(suffix, "()+/0123456789abcdefx")])
		*suffix = '\0';
	suffix = strstr(name, "@0x");
	if (suffix) {
		pattern->offset = strtoul(suffix + 1, &end, 16);
		pattern->has_offset = !*end;
		if (pattern->has_offset)
			*suffix = '\0';
	}
	return name;
}

static char *refuse_other_probes(const char *text)
{
	const char *last = strrchr(text, ':'), *colon = strchr(text, ':');
	char *first = colon ? xstrndup(text, colon - text) : NULL;
	char *module = first ? module_of_file(basename(first)) : NULL;
	bool in_program = first && !module && (strchr(first, '/') || strstr(first, ".so"));

	free(first);
	free(module);
	if (begins_with_probe(text, tracepoint_probes))
		return xasprintf(
			"'%s' is a tracepoint, and xtrace traces functions; look for one with: xtracectl list '*%s*'",
			text, last + 1);
	if (in_program || begins_with_probe(text, program_probes))
		return xasprintf(
			"'%s' is a program's function, and xtrace traces the kernel's; build the program with -fxray-instrument and read its log, or type: perf probe -x PROGRAM %s",
			text, last + 1);
	return NULL;
}

char *pattern_respell(struct pattern *pattern, const char *text)
{
	char *copy = xstrdup(text), *name = copy, *rest, *error = refuse_other_probes(text);
	const char *module = cut_module_in_brackets(copy) ?: pattern->module;

	name = skip_to_frame(name);
	if (begins_with_probe(name, function_probes))
		name = cut_at_colon(name);
	rest = cut_at_colon(name);
	if (rest && !strncmp(rest, "mod:", strlen("mod:"))) {
		/* ftrace's FUNCTION:mod:MODULE, where no function means all. */
		module = trim(rest + strlen("mod:"));
	} else if (rest) {
		module = trim(name);
		name = rest;
		rest = NULL;
	}
	name = strip_decoration(pattern, trim(name));
	pattern->module = module ? module_spelling(module) : NULL;
	pattern->glob = portable_glob(rest && !*name ? "*" : name);
	free(copy);
	return error;
}

/* Clang puts a dot before each *, and anchors both ends. */
char *glob_of_regex(const char *regex)
{
	char *glob;

	if (*find_outside_groups(regex, "+?|()^${,"))
		return NULL;
	glob = xstrdup(regex);
	for (char *dot = glob; *(dot = (char *)find_outside_groups(dot, "."));)
		*dot = '?';
	return glob;
}
