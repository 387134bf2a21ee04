// SPDX-License-Identifier: GPL-2.0
#include "file/recording.h"

#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "symbols/catalog.h"

#define ALLOCATION_SIZE 65536

/* Tens of thousands of small strings are freed together, so they share large blocks. */
struct allocation {
	struct allocation *next;
	size_t used, size;
	uint64_t words[];
};

void *recording_allocate(struct recording *recording, size_t size)
{
	struct allocation *block = recording->allocations;

	size = roundup(size, sizeof(block->words[0]));
	if (!block || size > block->size - block->used) {
		size_t room = MAX(size, ALLOCATION_SIZE);

		block = xcalloc(1, sizeof(*block) + room);
		block->size = room;
		block->next = recording->allocations;
		recording->allocations = block;
	}
	block->used += size;
	return (char *)block->words + block->used - size;
}

const char *recording_copy_string(struct recording *recording, const char *text)
{
	size_t size = text ? strlen(text) + 1 : 0;

	return text ? memcpy(recording_allocate(recording, size), text, size) : NULL;
}

void recording_set_info(struct recording *recording, const struct recording_info *info)
{
	recording->info = *info;
	recording->info.engine = recording_copy_string(recording, info->engine);
	recording->info.clock = recording_copy_string(recording, info->clock);
	recording->info.kernel = recording_copy_string(recording, info->kernel);
	recording->info.host = recording_copy_string(recording, info->host);
	recording->info.command = recording_copy_string(recording, info->command);
}

struct recording *recording_new(const struct recording_info *info)
{
	struct recording *recording = xcalloc(1, sizeof(*recording));

	recording_set_info(recording, info);
	return recording;
}

void recording_free(struct recording *recording)
{
	while (recording->allocations) {
		struct allocation *block = recording->allocations;

		recording->allocations = block->next;
		free(block);
	}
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
	unsigned __int128 fraction = (unsigned __int128)(NSEC_PER_SEC % hz) << 64;

	return (struct timebase){
		.origin = recording->info.start_time,
		.whole = NSEC_PER_SEC / hz,
		/* Rounded up, so that a whole number of nanoseconds comes out as just that. */
		.fraction = (fraction + hz - 1) / hz,
	};
}

uint64_t recording_time(const struct recording *recording, uint64_t clock)
{
	struct timebase timebase = recording_timebase(recording);

	return clock > timebase.origin ? timebase_convert(&timebase, clock) : 0;
}
