/* SPDX-License-Identifier: GPL-2.0 */
/* The xray_instr_map section, in which Clang lists the sleds that it has made. */
#ifndef XTRACE_SYMBOLS_XRAY_MAP_H
#define XTRACE_SYMBOLS_XRAY_MAP_H

#include "symbols/binary.h"
#include "symbols/catalog.h"

#define XRAY_MAP_SECTION "xray_instr_map"
#define XRAY_MAP_VERSION 2

/* Of a sled, and of the record that it logs. */
enum xray_kind {
	XRAY_ENTRY,
	XRAY_EXIT,
	XRAY_TAIL,
	XRAY_ENTRY_ARGUMENT,
	XRAY_EVENT,
	XRAY_TYPED_EVENT,
};

/* Four words, as a 64-bit file has them. */
struct xray_sled {
	/* In the section, from version 2, each of the two is relative to its own field. */
	uint64_t address;
	uint64_t function;
	uint8_t kind;
	uint8_t always;
	uint8_t version;
	uint8_t padding[13];
};

struct xray_function {
	uint64_t address;
	const struct binary_function *symbol; /* or NULL */
	const struct xray_sled *sleds;	      /* with their addresses made absolute */
	size_t nr_sleds;
};

struct xray_map {
	struct binary *binary;
	struct xray_function *functions; /* a log's function id is the index plus one */
	size_t nr_functions;		 /* 0 if the binary has no map */
	struct xray_sled *sleds;
};

/* Returns NULL after a message. */
struct xray_map *xray_map_open(const char *path);
void xray_map_close(struct xray_map *map);

/* NULL if the map has no such id. */
const struct xray_function *xray_map_function(const struct xray_map *map, int32_t id);

/* False if the code shows that no tail jump of @from leads to @to. */
bool xray_map_may_jump(const struct xray_map *map, const struct xray_function *from,
		       const struct xray_function *to);

/*
 * The functions of a module or a vmlinux that have sleds or an fentry site, as xtrace.ko
 * would list them. Returns NULL after a message.
 */
struct catalog *xray_map_catalog(const char *path);

#endif
