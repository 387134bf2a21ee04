/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turns XRay's records into a source with a strand for each thread. XRay pairs an exit
 * with its entry by function, and xtrace by frame, so each call is given one here.
 * The chunks wait in a temporary file: a long log takes no more memory than a short one.
 */
#ifndef XTRACE_DECODE_XRAY_STRANDS_H
#define XTRACE_DECODE_XRAY_STRANDS_H

#include "decode/store.h"
#include "file/source.h"
#include "symbols/xray_map.h"

struct xray_record {
	enum xray_kind kind;
	int32_t id;
	const char *name; /* the function's, where the log gives it */
	uint64_t time;
	uint32_t cpu;
	uint32_t tid;
	uint32_t pid;
	/* An entry's. */
	uint64_t arguments[XTRACE_MAX_WORDS];
	unsigned int nr_arguments;
	/* An event's. */
	const void *data;
	size_t size;
};

static inline bool xray_is_entry(const struct xray_record *record)
{
	return record->kind == XRAY_ENTRY || record->kind == XRAY_ENTRY_ARGUMENT;
}

/* Arguments beyond what a recording can hold are left out. */
static inline void xray_add_argument(struct xray_record *record, uint64_t value)
{
	if (record->nr_arguments < XTRACE_MAX_WORDS)
		record->arguments[record->nr_arguments++] = value;
}

struct xray_strands {
	struct source source;
	size_t nr_unnamed;     /* functions that are known only by number */
	size_t nr_blind_tails; /* tail jumps whose callee the log does not show */
	bool drops_repeats;    /* of records that a thread's later ones have come before */

	/* Private. */
	const struct xray_map *map;
	struct strand **strands;
	struct strand *strands_by_thread;
	struct log_function *functions;
	struct store store;
};

/* @map may be NULL, and must last until xray_strands_finish(). The source's close frees all. */
struct xray_strands *xray_strands_new(const struct xray_map *map);
/* A thread's records must come in their order. */
void xray_strands_add(struct xray_strands *strands, const struct xray_record *record);
void xray_strands_finish(struct xray_strands *strands);

#endif
