/* SPDX-License-Identifier: GPL-2.0 */
/* The xray_instr_map section, in which Clang lists the sleds that it has made. */
#ifndef XTRACE_SLED_XRAY_H
#define XTRACE_SLED_XRAY_H

#include "sled/function.h"

enum xray_kind {
	XRAY_ENTRY,
	XRAY_EXIT,
	XRAY_TAIL,
	XRAY_ENTRY_ARGUMENT,
};

struct xray_sled {
	long address;		/* each relative to its own field */
	long function;
	u8 kind;
	u8 always;
	u8 version;
	u8 padding[2 * sizeof(long) - 3];
};

static inline unsigned long xray_sled_address(const struct xray_sled *sled)
{
	return (unsigned long)&sled->address + sled->address;
}

void xtrace_xray_find_sleds(struct object *object);

#endif
