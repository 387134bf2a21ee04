// SPDX-License-Identifier: GPL-2.0
#include "file/recording.h"

#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "symbols/catalog.h"

void *recording_allocate(struct recording *recording, size_t size)
{
	return arena_allocate(&recording->arena, size);
}

const char *recording_copy_string(struct recording *recording, const char *text)
{
	return arena_copy_string(&recording->arena, text);
}

struct recording_arch recording_arch_of(const struct arch *arch)
{
	return (struct recording_arch){ arch->name, arch->word_size, arch->argument_registers,
					arch->result_registers };
}

enum frames recording_frames(const struct recording *recording)
{
	const char *engine = recording->info.engine ?: "";

	if (!strcmp(engine, "kmod"))
		return FRAMES_STACK_POINTER;
	return strcmp(engine, "bpf") ? FRAMES_MADE_UP : FRAMES_OF_HOOK;
}

void recording_set_info(struct recording *recording, const struct recording_info *info)
{
	recording->info = *info;
	recording->info.arch.name = recording_copy_string(recording, info->arch.name);
	if (!info->arch.word_size)
		recording->info.arch = recording_arch_of(arch_default());
	recording->info.engine = recording_copy_string(recording, info->engine);
	recording->info.clock = recording_copy_string(recording, info->clock);
	recording->info.kernel = recording_copy_string(recording, info->kernel);
	recording->info.host = recording_copy_string(recording, info->host);
	recording->info.command = recording_copy_string(recording, info->command);
}

struct recording *recording_new(const struct recording_info *info)
{
	struct recording *recording = xcalloc(1, sizeof(*recording));

	arena_init(&recording->arena);
	recording_set_info(recording, info);
	return recording;
}

void recording_free(struct recording *recording)
{
	HASH_CLEAR(hh, recording->callers);
	HASH_CLEAR(hh, recording->interrupts);
	obstack_free(&recording->arena, NULL);
	free(recording->functions);
	free(recording);
}

static struct recorded_function *copy_function(struct recording *recording,
					       const struct recorded_function *function)
{
	struct recorded_function *copy = recording_allocate(recording, sizeof(*copy));
	const char **aliases = recording_allocate(recording, function->nr_aliases * sizeof(char *));

	for (uint32_t i = 0; i < function->nr_aliases; i++)
		aliases[i] = recording_copy_string(recording, function->aliases[i]);
	*copy = *function;
	copy->aliases = aliases;
	copy->name = recording_copy_string(recording, function->name);
	copy->module = recording_copy_string(recording, function->module) ?: CORE_MODULE;
	copy->file = recording_copy_string(recording, function->file);
	copy->build_id = recording_copy_string(recording, function->build_id);
	return copy;
}

struct recorded_function *recording_add_function(struct recording *recording,
						 const struct recorded_function *function)
{
	struct recorded_function **place;

	recording->functions = id_table_reach(recording->functions, &recording->nr_ids,
					      function->id, sizeof(void *));
	place = &recording->functions[function->id];
	if (!*place) {
		*place = copy_function(recording, function);
		recording->revision++;
	} else if (function->flags & ~(*place)->flags) {
		(*place)->flags |= function->flags;
		recording->revision++;
	}
	return *place;
}

void recording_add_tracepoint(struct recording *recording,
			      const struct recorded_function *tracepoint)
{
	recording->tracepoints[tracepoint->id] = copy_function(recording, tracepoint);
}

const struct caller *recording_caller(const struct recording *recording, uint64_t address)
{
	struct caller *caller;

	HASH_FIND(hh, recording->callers, &address, sizeof(address), caller);
	return caller;
}

void recording_add_caller(struct recording *recording, uint64_t address, const char *name,
			  const char *module)
{
	struct caller *caller;

	if (recording_caller(recording, address))
		return;
	caller = recording_allocate(recording, sizeof(*caller));
	caller->address = address;
	caller->name = recording_copy_string(recording, name);
	caller->module = recording_copy_string(recording, module) ?: CORE_MODULE;
	HASH_ADD(hh, recording->callers, address, sizeof(address), caller);
}

void recording_name_interrupt(struct recording *recording, uint32_t interrupt, const char *name)
{
	struct interrupt_name *named;

	HASH_FIND(hh, recording->interrupts, &interrupt, sizeof(interrupt), named);
	if (!named) {
		named = recording_allocate(recording, sizeof(*named));
		named->interrupt = interrupt;
		HASH_ADD(hh, recording->interrupts, interrupt, sizeof(interrupt), named);
	}
	if (!named->name || strcmp(named->name, name) != 0)
		named->name = recording_copy_string(recording, name);
}

const char *recording_interrupt(const struct recording *recording, uint32_t interrupt)
{
	struct interrupt_name *named;

	HASH_FIND(hh, recording->interrupts, &interrupt, sizeof(interrupt), named);
	return named ? named->name : NULL;
}

static void add_names(struct catalog *catalog, const struct recorded_function *function)
{
	for (uint32_t i = 0; i <= function->nr_aliases; i++)
		catalog_add(catalog, &(struct symbol){ .id = function->id,
						       .nr_names = 1,
						       .names = i ? &function->aliases[i - 1] :
								    &function->name,
						       .module = function->module });
}

static uint32_t id_of_caller(struct catalog *catalog, const struct caller *caller,
			     uint32_t otherwise)
{
	struct catalog_match match;

	for (bool found = catalog_first(catalog, caller->name, &match); found;
	     found = catalog_next(catalog, &match))
		if (!strcmp(match.symbol->names[0], caller->name) &&
		    !strcmp(match.symbol->module, caller->module))
			return match.symbol->id;
	return otherwise;
}

void recording_adopt_callers(struct recording *recording)
{
	struct catalog *catalog;
	uint32_t spare = 1;

	if (!recording->callers || recording->callers->function)
		return;
	catalog = catalog_new();
	for (uint32_t id = 0; id < recording->nr_ids; id++) {
		if (recording->functions[id]) {
			add_names(catalog, recording->functions[id]);
			spare = id + 1;
		}
	}
	for (struct caller *caller = recording->callers; caller && spare < XTRACE_MAX_FUNCTIONS;
	     caller = caller->hh.next) {
		struct recorded_function function = { id_of_caller(catalog, caller, spare),
						      caller->name, caller->module };

		caller->function = recording_add_function(recording, &function);
		if (function.id != spare)
			continue;
		add_names(catalog, &function);
		spare++;
	}
	catalog_free(catalog);
}

void *id_table_reach(void *table, uint32_t *length, uint32_t id, size_t size)
{
	uint32_t old = *length;

	if (id < old)
		return table;
	*length = MAX(id + 1, MIN(2 * old, XTRACE_MAX_FUNCTIONS));
	table = xreallocarray(table, *length, size);
	memset((char *)table + old * size, 0, (*length - old) * size);
	return table;
}

struct timebase recording_timebase(const struct recording *recording)
{
	uint64_t hz = recording->info.clock_hz ?: NSEC_PER_SEC;

	return (struct timebase){
		.origin = recording->info.start_time,
		.whole = NSEC_PER_SEC / hz,
		/* Rounded up, so that a whole number of nanoseconds comes out as just that. */
		.fraction = divide_wide(NSEC_PER_SEC % hz, hz - 1, hz),
	};
}

uint64_t recording_time(const struct recording *recording, uint64_t clock)
{
	struct timebase timebase = recording_timebase(recording);

	return clock > timebase.origin ? timebase_convert(&timebase, clock) : 0;
}
