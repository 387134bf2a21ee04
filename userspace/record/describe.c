// SPDX-License-Identifier: GPL-2.0
#include "record/describe.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/memory.h"
#include "symbols/btf.h"
#include "symbols/capture.h"
#include "symbols/convention.h"
#include "symbols/modules.h"
#include "symbols/source.h"

static void read_command_line(char *line, size_t size)
{
	FILE *file = fopen("/proc/self/cmdline", "re");
	size_t length = file ? fread(line, 1, size - 1, file) : 0;

	for (size_t i = 0; i + 1 < length; i++)
		line[i] = line[i] ?: ' ';
	line[length] = '\0';
	if (file)
		fclose(file);
}

static void *keep(struct recording *recording, const void *data, size_t size)
{
	return memcpy(recording_allocate(recording, size), data, size);
}

static const struct prototype *keep_prototype(struct recording *recording,
					      const struct prototype *prototype)
{
	return keep(recording, prototype,
		    sizeof(*prototype) + prototype->nr_parameters * sizeof(*prototype->parameters));
}

static void describe_tracepoints(const struct describer *describer, struct recording *recording)
{
	for (uint32_t i = 0; i < describer->query->nr_tracepoints; i++) {
		struct recorded_function described = { i, describer->query->tracepoints[i] };
		struct prototype *prototype;
		struct xtrace_plan *plan = query_plan_tracepoint(describer->query, i,
								 describer->catalog, &prototype);

		described.prototype = keep_prototype(recording, prototype);
		described.nr_words = plan->nr_values;
		recording_add_tracepoint(recording, &described);
		free(prototype);
		free(plan);
	}
}

struct recording *describe_recording(const struct describer *describer)
{
	const struct xtrace_info *info = &describer->engine->info;
	unsigned int arguments = describer->options->arguments;
	struct recording *recording;
	struct utsname machine;
	char command[1024];

	uname(&machine);
	read_command_line(command, sizeof(command));
	recording = recording_new(&(struct recording_info){
		.arch = recording_arch_of(arch_running()),
		.engine = describer->engine->ops->name,
		.clock = arch_clock_name(arch_running(), info->clock),
		.kernel = machine.release,
		.host = machine.nodename,
		.command = command,
		.clock_hz = info->clock_hz,
		.start_time = info->start_time,
		.start_realtime = info->start_realtime,
		.flags = info->flags,
		.call_cost_ps = info->call_cost_ps,
		.inner_cost_ps = info->inner_cost_ps,
		.max_arguments = arguments == ALL_ARGUMENTS ? 0 : arguments,
		.min_time = describer->options->min_time,
	});
	if (describer->query)
		describe_tracepoints(describer, recording);
	return recording;
}

static bool catalog_has(struct catalog *catalog, const struct symbol *symbol)
{
	struct catalog_match match;

	for (bool found = catalog && catalog_first(catalog, symbol->names[0], &match); found;
	     found = catalog_next(catalog, &match))
		if (match.symbol->id == symbol->id)
			return true;
	return false;
}

/*
 * A prototype can be trusted only once the function's namesakes are known. Those of a
 * module that has loaded meanwhile need a new catalog.
 */
static struct catalog *catalog_around(struct describer *describer, const struct symbol *symbol)
{
	if (catalog_has(describer->catalog, symbol))
		return describer->catalog;
	if (describer->catalog_is_fresh)
		return NULL;
	catalog_free(describer->newer_catalog);
	describer->newer_catalog = describer->catalog = describer->engine->ops->catalog();
	btf_forget_modules();
	describer->catalog_is_fresh = true;
	return catalog_has(describer->catalog, symbol) ? describer->catalog : NULL;
}

/* The plan is made once more, for what it means. */
static void describe_plan(const struct describer *describer, struct recording *recording,
			  const struct symbol *symbol, struct prototype *prototype,
			  struct recorded_function *described)
{
	struct plan_values values;

	free(query_plan(describer->query, symbol, prototype, &values));
	described->values = keep(recording, values.named, values.nr_named * sizeof(*values.named));
	described->nr_values = values.nr_named;
	described->nr_words = values.nr_words;
}

static void describe_values(struct describer *describer, struct recording *recording,
			    const struct choice *function, struct recorded_function *described)
{
	unsigned int arguments = describer->options->arguments ?: MIN(function->capture.words, 1);
	bool planned = describer->query && query_concerns(describer->query, function->symbol);
	bool captured = recording->info.flags & XTRACE_RECORD_ARGS;
	struct prototype *prototype;
	struct catalog *catalog;

	/* The BTF of that name may by now be another module's. */
	if (!(planned || captured) || function->symbol->flags & XTRACE_FUNCTION_GONE)
		return;
	catalog = catalog_around(describer, function->symbol);
	if (!catalog)
		return;
	prototype = prototype_in_force(catalog, function->symbol, function->alias, ALL_ARGUMENTS);
	if (planned)
		describe_plan(describer, recording, function->symbol, prototype, described);
	if (prototype && captured) {
		prototype->nr_parameters = MIN(prototype->nr_parameters, arguments);
		prototype_fit(prototype, &function->capture);
		described->prototype = keep_prototype(recording, prototype);
	}
	free(prototype);
}

/* A module's functions come together. One that is gone may since have come back as another build. */
static const char *build_id_of(struct describer *describer, const struct symbol *symbol)
{
	if (symbol->flags & XTRACE_FUNCTION_GONE)
		return NULL;
	if (!describer->module || strcmp(describer->module, symbol->module) != 0 ||
	    symbol->offset <= describer->offset) {
		free(describer->module);
		free(describer->build_id);
		describer->module = xstrdup(symbol->module);
		describer->build_id = module_build_id(symbol->module);
	}
	describer->offset = symbol->offset;
	return describer->build_id;
}

void describe_function(struct describer *describer, struct recording *recording,
		       const struct choice *function)
{
	const struct symbol *symbol = function->symbol;
	const char *aliases[UINT8_MAX];
	struct recorded_function described = {
		.id = symbol->id,
		.name = symbol->names[function->alias],
		.module = symbol->module,
		.aliases = aliases,
		.offset = symbol->offset,
		.flags = symbol->flags,
	};
	const struct source_line *source;

	if (recording_function(recording, symbol->id)) {
		recording_add_function(recording, &described);
		return;
	}
	for (unsigned int i = 0; i < symbol->nr_names && described.nr_aliases < UINT8_MAX; i++)
		if (i != function->alias)
			aliases[described.nr_aliases++] = symbol->names[i];
	described.build_id = build_id_of(describer, symbol);
	describe_values(describer, recording, function, &described);
	source = describer->options->source ? source_find(symbol) : NULL;
	if (source) {
		described.file = source->file;
		described.line = source->line;
	}
	describer->functions++;
	describer->typed += !!described.prototype;
	describer->located += !!source;
	recording_add_function(recording, &described);
}

static const char *why_untyped(void)
{
	if (!btf_of_module(CORE_MODULE))
		return btf_problem() ?:
			       "this kernel has no BTF, so only what --source finds in debug information has a prototype";
	if (btf_problem())
		return btf_problem();
	return "BTF has no sure prototype for a clone or a shared name; a module without BTF, and what Clang built, have one if --source finds their debug information";
}

void describer_finish(struct describer *describer)
{
	size_t untyped = describer->functions - describer->typed;

	if (describer->engine->info.flags & XTRACE_RECORD_ARGS && untyped)
		note("%zu function%s will show raw registers: %s", untyped, plural(untyped),
		     why_untyped());
	if (describer->options->source && describer->functions && !describer->located)
		warning("--source found no debug information; " SOURCE_REMEDY);
	free(describer->module);
	free(describer->build_id);
	catalog_free(describer->newer_catalog);
}
