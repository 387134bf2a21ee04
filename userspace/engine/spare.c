// SPDX-License-Identifier: GPL-2.0
#include "engine/spare.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <xtrace/device.h>

#include "base/format.h"
#include "base/memory.h"

/* No default takes a larger part of a larger machine. */
#define MOST_SPARE (12ULL << 30)

#define CGROUP_ROOT "/sys/fs/cgroup"

/* What follows @prefix in the first line that has it, for the caller to free; or NULL. */
static char *read_line(const char *directory, const char *name, const char *prefix)
{
	char *path = xasprintf("%s/%s", directory, name), *line = NULL, *found = NULL;
	FILE *file = fopen(path, "re");
	size_t size = 0;

	while (file && !found && getline(&line, &size, file) > 0)
		if (!strncmp(line, prefix, strlen(prefix)))
			found = xstrndup(line + strlen(prefix),
					 strcspn(line + strlen(prefix), "\n"));
	if (file)
		fclose(file);
	free(line);
	free(path);
	return found;
}

/* 0 if there is none, as for "max". */
static uint64_t read_number(const char *directory, const char *name, const char *prefix)
{
	char *text = read_line(directory, name, prefix);
	uint64_t number = text ? strtoull(text, NULL, 10) : 0;

	free(text);
	return number;
}

/* The kernel drops cached files before it refuses memory. */
static void apply_limit(struct spare_memory *spare, const char *cgroup)
{
	uint64_t limit = read_number(cgroup, "memory.max", ""), used, left;

	if (!limit)
		return;
	used = read_number(cgroup, "memory.current", "");
	used -= MIN(used, read_number(cgroup, "memory.stat", "active_file ") +
				  read_number(cgroup, "memory.stat", "inactive_file "));
	left = limit - MIN(limit, used);
	if (left < spare->bytes)
		*spare = (struct spare_memory){ left, limit };
}

struct spare_memory spare_memory(void)
{
	struct spare_memory spare = { .bytes = read_number("/proc", "meminfo", "MemAvailable:")
					       << 10 };
	char *own = read_line("/proc/self", "cgroup", "0::");
	char *cgroup = xasprintf(CGROUP_ROOT "%s", own ?: "");

	if (!spare.bytes)
		spare.bytes = (uint64_t)sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
	for (; strlen(cgroup) >= strlen(CGROUP_ROOT); *strrchr(cgroup, '/') = '\0')
		apply_limit(&spare, cgroup);
	free(cgroup);
	free(own);
	return spare;
}

const char *spare_memory_name(struct spare_memory spare)
{
	static char name[96];

	if (!spare.limit)
		return "the free memory";
	snprintf(name, sizeof(name), "the memory that the cgroup's limit (memory.max, %s) leaves",
		 format_size(spare.limit).text);
	return name;
}

uint64_t spare_buffer_size(uint64_t wanted, uint64_t count, unsigned int share)
{
	uint64_t allowed = MIN(spare_memory().bytes, MOST_SPARE) / share;
	uint64_t vmalloc = read_number("/proc", "meminfo", "VmallocTotal:") << 10;

	/* A buffer is mapped by the kernel and by the tool, and with 32 bits either is short of room. */
	allowed = MIN(allowed, MIN(vmalloc ?: UINT64_MAX, SIZE_MAX) / share);
	while (wanted > XTRACE_MIN_BUFFER && wanted * count > allowed)
		wanted /= 2;
	return wanted;
}
