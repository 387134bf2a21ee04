// SPDX-License-Identifier: GPL-2.0
#include "record/request.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/memory.h"
#include "symbols/convention.h"

#define FUNCTIONS_PER_RULE 100

/* As it is written, or as /proc/PID/cgroup shows it. */
static int open_cgroup(const char *name)
{
	static const char *const roots[] = { "", "/sys/fs/cgroup/", "/sys/fs/cgroup/unified/" };

	for (size_t i = 0; i < ARRAY_SIZE(roots); i++) {
		char *path = xasprintf("%s%s", roots[i], name);
		int fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
		struct statfs filesystem;

		free(path);
		if (fd < 0)
			continue;
		if (!fstatfs(fd, &filesystem) && filesystem.f_type == CGROUP2_SUPER_MAGIC)
			return fd;
		close(fd);
	}
	die("there is no cgroup '%s'; -G takes a cgroup2 directory, or its path below /sys/fs/cgroup",
	    name);
}

static void configure(struct xtrace_config *config, const struct record_options *options,
		      const pid_t *command_pid)
{
	*config = (struct xtrace_config){
		.flags = options->flags | (options->nr_triggers ? XTRACE_RECORD_FLIGHT : 0),
		.clock = options->clock,
		.buffer_size = options->buffer_size,
		.pids = (uintptr_t)options->pids,
		.nr_pids = options->nr_pids,
		.cpus = options->cpus.size ? (uintptr_t)options->cpus.bits : 0,
		.cpus_size = options->cpus.size,
		.max_overhead = options->max_overhead,
		.max_triggers = options->max_triggers,
	};
	if (watches_command(options)) {
		config->flags |= XTRACE_RECORD_ON_EXEC;
		config->pids = (uintptr_t)command_pid;
		config->nr_pids = 1;
	}
	if (options->cgroup) {
		config->flags |= XTRACE_RECORD_CGROUP;
		config->cgroup_fd = open_cgroup(options->cgroup);
	}
}

static void resolve(const struct selection *selection, struct catalog *catalog, unsigned int flags,
		    struct choices *choices)
{
	if (!selection_resolve(selection, catalog, flags, choices))
		exit(STATUS_FAILED);
}

static void choose_enabled(const struct selection *exclusions, struct catalog *catalog,
			   struct choices *choices)
{
	size_t count = 0;

	resolve(exclusions, catalog, SELECT_ALL_BY_DEFAULT | SELECT_QUIET, choices);
	for (size_t i = 0; i < choices->count; i++)
		if (choices->items[i].symbol->flags & XTRACE_FUNCTION_ENABLED)
			choices->items[count++] = choices->items[i];
	choices->count = count;
}

/* A function that a trigger or --under names is recorded, whatever the selection says. */
static struct choice *insist_on(struct choices *choices, const struct choice *wanted)
{
	struct choice *choice;

	for (size_t i = 0; i < choices->count; i++)
		if (choices->items[i].symbol == wanted->symbol)
			return &choices->items[i];
	choice = ARRAY_APPEND(choices->items, choices->count);
	*choice = *wanted;
	return choice;
}

static void add_under(struct engine_request *request, const struct selection *under,
		      struct catalog *catalog)
{
	struct choices named;

	resolve(under, catalog, 0, &named);
	for (size_t i = 0; i < named.count; i++)
		insist_on(&request->choices, &named.items[i])->under = true;
	choices_free(&named);
}

/* An int leaves noise in its register's upper half. Without a prototype, only the lower counts. */
static uint32_t errno_trigger_kind(struct catalog *catalog, const struct choice *choice)
{
	struct prototype *prototype = prototype_in_force(catalog, choice->symbol, choice->alias, 0);
	const struct value_type *result = prototype ? prototype->result.type : NULL;

	free(prototype);
	if (!result)
		return XTRACE_TRIGGER_INT;
	if (result->size < sizeof(int) || result->size > arch_running()->word_size)
		die("%s returns %s, which cannot be an errno", choice->symbol->names[choice->alias],
		    result->name);
	return result->size > sizeof(int) ? XTRACE_TRIGGER_LONG : XTRACE_TRIGGER_INT;
}

static void add_trigger(struct engine_request *request, const struct trigger_option *option,
			struct catalog *catalog)
{
	struct choices named;

	resolve(&option->functions, catalog, 0, &named);
	if (request->nr_triggers + named.count > XTRACE_MAX_TRIGGERS)
		die("the triggers name %zu functions, and a recording can have %d",
		    request->nr_triggers + named.count, XTRACE_MAX_TRIGGERS);
	for (size_t i = 0; i < named.count; i++) {
		const struct choice *choice = insist_on(&request->choices, &named.items[i]);

		*ARRAY_APPEND(request->triggers, request->nr_triggers) = (struct xtrace_trigger){
			.id = choice->symbol->id,
			.kind = option->on_errno ? errno_trigger_kind(catalog, choice) :
						   XTRACE_TRIGGER_SLOWER,
			.value = option->on_errno ? -(int64_t)option->value :
						    (int64_t)option->value,
		};
	}
	choices_free(&named);
}

static void choose_captures(struct engine_request *request, const struct record_options *options,
			    struct catalog *catalog)
{
	for (size_t i = 0; i < request->choices.count; i++) {
		struct choice *choice = &request->choices.items[i];
		unsigned int arguments = MAX(options->arguments, choice->first_argument);
		bool sled_logs_it = choice->symbol->flags & XTRACE_FUNCTION_LOGS_ARG;
		struct prototype *prototype;

		if (!(options->flags & XTRACE_RECORD_ARGS) && (!arguments || sled_logs_it))
			continue;
		request->config.flags |= XTRACE_RECORD_ARGS;
		prototype = prototype_in_force(catalog, choice->symbol, choice->alias, arguments);
		choice->capture = prototype_capture(prototype, arguments);
		free(prototype);
	}
}

static void add_query(struct engine_request *request, struct query *query, struct catalog *catalog)
{
	if (!query_resolve(query, catalog))
		exit(STATUS_FAILED);
	for (size_t i = 0; i < query->nr_demands; i++)
		for (size_t j = 0; j < query->demands[i].named.count; j++)
			insist_on(&request->choices, &query->demands[i].named.items[j]);

	query_find_tracepoints(query);
	for (uint32_t i = 0; i < query->nr_tracepoints; i++) {
		struct prototype *prototype;

		*ARRAY_APPEND(request->tracepoints,
			      request->nr_tracepoints) = (struct requested_tracepoint){
			strchr(query->tracepoints[i], ':') + 1,
			query_plan_tracepoint(query, i, catalog, &prototype),
		};
		if (!prototype->types)
			note("%s will show no arguments: neither BTF nor --source gives their types",
			     query->tracepoints[i]);
		free(prototype);
	}
}

static void choose_plans(struct engine_request *request, const struct query *query,
			 struct catalog *catalog)
{
	for (size_t i = 0; i < request->choices.count; i++) {
		struct choice *choice = &request->choices.items[i];
		struct prototype *prototype;
		struct plan_values values;

		if (!query_concerns(query, choice->symbol))
			continue;
		prototype = prototype_in_force(catalog, choice->symbol, choice->alias,
					       ALL_ARGUMENTS);
		choice->plan = query_plan(query, choice->symbol, prototype, &values);
		free(prototype);
	}
}

/* What a rule will bring is not known yet: take it for a fair part of a module. */
static size_t expected_functions(const struct engine_request *request,
				 const struct engine_ops *engine)
{
	size_t functions = 0, rules = 0;

	if (request->config.flags & XTRACE_RECORD_ENABLED)
		engine->count_enabled(&functions, &rules);
	return request->choices.count + functions +
	       (request->choices.nr_rules + rules) * FUNCTIONS_PER_RULE;
}

static void check_abilities(const struct record_options *options, const struct engine_ops *engine)
{
	bool counter = options->clock && options->clock != XTRACE_CLOCK_MONO;

	if (options->nr_triggers && !(engine->abilities & ENGINE_TRIGGERS))
		die("--trigger needs %s", engine->lack);
	if (options->max_overhead && !(engine->abilities & ENGINE_BUDGET))
		die("--max-overhead needs %s", engine->lack);
	if (counter && !(engine->abilities & ENGINE_COUNTER))
		die("--clock %s needs %s", arch_clock_name(arch_running(), options->clock),
		    engine->lack);
}

static bool only_excludes(const struct selection *selection)
{
	for (size_t i = 0; i < selection->nr_patterns; i++)
		if (selection->patterns[i].role != PATTERN_EXCLUDE)
			return false;
	return true;
}

struct catalog *request_build(struct engine_request *request, const struct record_options *options,
			      const struct engine_ops *engine, const pid_t *command_pid)
{
	const struct selection *selection = &options->selection;
	bool enables = engine->abilities & ENGINE_ENABLES, selects = !only_excludes(selection);
	bool with_args = options->flags & XTRACE_RECORD_ARGS;
	struct query *query = options->query;
	struct catalog *catalog = NULL;
	size_t functions;

	check_abilities(options, engine);
	*request = (struct engine_request){};
	configure(&request->config, options, command_pid);
	if (selection->nr_patterns || with_args || options->nr_triggers ||
	    options->under.nr_patterns || query)
		catalog = engine->catalog();

	/* The enabled functions have to be chosen anew to leave some out, or to type them. */
	if (selects)
		resolve(selection, catalog, enables ? SELECT_LATER_MODULES : 0, &request->choices);
	else if (enables && (selection->nr_patterns || with_args))
		choose_enabled(selection, catalog, &request->choices);
	if (enables && !selection->nr_patterns)
		request->config.flags |= XTRACE_RECORD_ENABLED;

	if (options->under.nr_patterns)
		add_under(request, &options->under, catalog);
	for (size_t i = 0; i < options->nr_triggers; i++)
		add_trigger(request, &options->triggers[i], catalog);
	if (query)
		add_query(request, query, catalog);
	choose_captures(request, options, catalog);
	if (query)
		choose_plans(request, query, catalog);

	functions = expected_functions(request, engine);
	if (!functions && !request->nr_tracepoints)
		die("no functions are %s; choose some with -f%s", enables ? "enabled" : "selected",
		    enables ? ", or with 'xtracectl enable'" : "");
	if (!options->buffer_size)
		request->config.buffer_size = engine->default_buffer_size(&request->config,
									  functions);
	return catalog;
}

void request_free(struct engine_request *request)
{
	if (request->config.flags & XTRACE_RECORD_CGROUP)
		close(request->config.cgroup_fd);
	for (size_t i = 0; i < request->choices.count; i++)
		free(request->choices.items[i].plan);
	for (size_t i = 0; i < request->nr_tracepoints; i++)
		free(request->tracepoints[i].plan);
	choices_free(&request->choices);
	free(request->tracepoints);
	free(request->triggers);
}
