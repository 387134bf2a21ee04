// SPDX-License-Identifier: GPL-2.0
/* A tracepoint's arguments are those of its __traceiter_NAME(), after the first. */
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/nearest.h"
#include "common/plan.h"
#include "query/known.h"
#include "query/query.h"
#include "symbols/capture.h"

/* These are made from the two tracepoints of raw_syscalls, and are none themselves. */
#define SYSTEM_CALLS "syscalls:"

struct names {
	char **items;
	size_t count;
};

/* A mount that is attached nowhere needs no tracefs to be mounted, and leaves nothing behind. */
static struct names read_available(void)
{
	int context = fsopen("tracefs", FSOPEN_CLOEXEC), root = -1, fd;
	struct names names = {};
	char *line = NULL;
	size_t size = 0;
	FILE *file;

	if (context >= 0 && !fsconfig(context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		root = fsmount(context, FSMOUNT_CLOEXEC, 0);
	fd = root < 0 ? -1 : openat(root, "available_events", O_RDONLY | O_CLOEXEC);
	file = fd < 0 ? NULL : fdopen(fd, "r");
	if (!file)
		die("-e cannot read tracefs for the names of the tracepoints: %m");
	while (getline(&line, &size, file) > 0)
		*ARRAY_APPEND(names.items, names.count) = xstrndup(line, strcspn(line, "\n"));
	free(line);
	fclose(file);
	close(root);
	close(context);
	return names;
}

static const char *without_system(const char *name)
{
	return strchrnul(name, ':') + !!strchr(name, ':');
}

/* Also as bpftrace and tracefs write it, or without its system. */
static bool matches(char *pattern, const char *name)
{
	if (!strncmp(pattern, "tracepoint:", strlen("tracepoint:")))
		pattern += strlen("tracepoint:");
	if (strchr(pattern, '/'))
		*strchr(pattern, '/') = ':';
	return !fnmatch(pattern, strchr(pattern, ':') ? name : without_system(name), 0);
}

static void add_once(struct names *names, const char *name)
{
	for (size_t i = 0; i < names->count; i++)
		if (!strcmp(names->items[i], name))
			return;
	if (names->count == XTRACE_MAX_TRACEPOINTS)
		die("-e: a recording can have %d tracepoints", XTRACE_MAX_TRACEPOINTS);
	*ARRAY_APPEND(names->items, names->count) = xstrdup(name);
}

static void add_matches(struct names *found, const struct names *available, char *pattern)
{
	struct nearest nearest = { pattern };
	bool any = false, system_call = false;

	for (size_t i = 0; i < available->count; i++) {
		const char *name = available->items[i];

		if (!matches(pattern, name)) {
			nearest_offer(&nearest, strchr(pattern, ':') ? name : without_system(name));
		} else if (!strncmp(name, SYSTEM_CALLS, strlen(SYSTEM_CALLS))) {
			system_call = true;
		} else {
			add_once(found, name);
			any = true;
		}
	}
	if (!any && system_call)
		die("-e %s: those are no tracepoints of their own; select the system call's function, or raw_syscalls:*",
		    pattern);
	if (!any)
		die("-e: no tracepoint of the kernel or a loaded module matches '%s'%s", pattern,
		    nearest_suggestion(&nearest));
}

void query_find_tracepoints(struct query *query)
{
	struct names available, found = {};

	if (!query->nr_tracepoints)
		return;
	available = read_available();
	for (size_t i = 0; i < query->nr_tracepoints; i++) {
		char *rest = query->tracepoints[i], *pattern;

		while ((pattern = strsep(&rest, ", \t\r\n")))
			if (*pattern)
				add_matches(&found, &available, pattern);
		free(query->tracepoints[i]);
	}
	if (!found.count)
		die_usage("-e takes a tracepoint, such as sched:sched_process_exec");
	for (size_t i = 0; i < available.count; i++)
		free(available.items[i]);
	free(available.items);
	free(query->tracepoints);
	query->tracepoints = found.items;
	query->nr_tracepoints = found.count;
}

/* What it cannot log is left as not captured. */
static struct parameter log_parameter(struct compiler *compiler, struct parameter parameter)
{
	struct node it = { NODE_NAME, "", .text = "it" },
		    string = { NODE_CALL, "", &it, .text = "str" };
	static struct failure failure;
	static struct compiler trial;
	static struct parameter subject;
	struct parameter logged;

	subject = parameter;
	trial = *compiler;
	trial.failure = &failure;
	trial.subject = &subject;
	if (parameter.word >= XTRACE_TRACEPOINT_WORDS || setjmp(failure.escape))
		return (struct parameter){ parameter.name, parameter.type, WORD_NOT_CAPTURED };
	logged = compile_value(&trial, parameter.type->kind == TYPE_STRING && !parameter.length ?
					       &string :
					       &it);
	compiler->plan = trial.plan;
	compiler->nr_texts = trial.nr_texts;
	known_explain(compiler, &parameter);
	return (struct parameter){ parameter.name, logged.type, logged.word, .text = parameter.text,
				   .text_word = parameter.text_word };
}

struct xtrace_plan *query_plan_tracepoint(const struct query *query, uint32_t number,
					  struct catalog *catalog, struct prototype **prototype)
{
	char *iterator = xasprintf("__traceiter_%s", without_system(query->tracepoints[number]));
	struct compiler compiler = { .plan.id = number };
	struct catalog_match match;
	struct prototype *whole = NULL;

	if (catalog_first(catalog, iterator, &match))
		whole = prototype_read(catalog, match.symbol, match.alias, ALL_ARGUMENTS);
	free(iterator);
	*prototype = whole ?: xcalloc(1, sizeof(*whole));
	if (whole && whole->nr_parameters) {
		compiler.scope.function = match.symbol;
		compiler.prototype = whole;
		whole->nr_parameters--;
		for (uint32_t i = 0; i < whole->nr_parameters; i++)
			whole->parameters[i] = log_parameter(&compiler, whole->parameters[i + 1]);
	}
	return xmemdup(&compiler.plan, plan_size(&compiler.plan));
}
