/* SPDX-License-Identifier: GPL-2.0 */
/* Quantities as users type them. Each parser takes the whole text, or returns false. */
#ifndef XTRACE_BASE_PARSE_H
#define XTRACE_BASE_PARSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL
#define PARTS_PER_WHOLE 1000000
#define MAX_CPUS 8192

struct cpu_list {
	uint64_t bits[MAX_CPUS / 64];
	uint32_t size; /* the bytes of @bits that are in use */
	uint32_t highest;
};

static inline bool cpu_list_has(const struct cpu_list *cpus, unsigned int cpu)
{
	return cpus->bits[cpu / 64] >> cpu % 64 & 1;
}

bool parse_number(const char *text, uint64_t *number);
/* "4096", "64K", "1.5G", "64Mi", "64MiB": powers of 1024. */
bool parse_size(const char *text, uint64_t *bytes);
/* "200ms", "1.5s", "1m30s", "100usec". Only 0 needs no unit. */
bool parse_duration(const char *text, uint64_t *nanoseconds);
/* "2%", "0.5", up to 100, as parts in a million. */
bool parse_percent(const char *text, uint64_t *parts);
/* "0-3,8". It adds to what @cpus holds. */
bool parse_cpus(const char *text, struct cpu_list *cpus);

/* The same for the argument of @option, which is named in the usage error. */
uint64_t option_number(const char *option, const char *text, uint64_t least, uint64_t most);
uint64_t option_size(const char *option, const char *text);
uint64_t option_duration(const char *option, const char *text);
uint64_t option_percent(const char *option, const char *text);

/* A time that is never short, so that a bare number means seconds. */
uint64_t option_seconds(const char *option, const char *text);

/* Appends the ids of -p, which commas or white space separate, as ARRAY_APPEND() does. */
void option_pids(const char *text, uint32_t least, uint32_t most, uint32_t **pids, size_t *count);

#endif
