// SPDX-License-Identifier: GPL-2.0
/* Tells the unwinder that a stub has no frame of its own, and returns to the link register. */
#include "arch/arm/internal.h"

/* The EHABI's first personality, with nothing to do. */
#define UNWIND_LEAF 0x80b0b0b0

/* An index must lie within 1 GiB of its text, so it is not allocated. */
static struct island {
	struct unwind_idx index;
	struct unwind_table *table;
} islands[MAX_STUB_POOLS];

int xtrace_arm_add_unwind_table(void *text, size_t size)
{
	struct island *island = islands;

	while (island < islands + MAX_STUB_POOLS && island->table)
		island++;
	if (island == islands + MAX_STUB_POOLS)
		return -ENOSPC;

	island->index.addr_offset = (text - (void *)&island->index) & GENMASK(30, 0);
	island->index.insn = UNWIND_LEAF;
	island->table = kernel_call(unwind_table_add)((unsigned long)&island->index,
						      sizeof(island->index), (unsigned long)text,
						      size);
	return island->table ? 0 : -ENOMEM;
}

void xtrace_arm_remove_unwind_table(void *text)
{
	struct island *island;

	for (island = islands; island < islands + MAX_STUB_POOLS; island++) {
		if (island->table && island->table->begin_addr == (unsigned long)text) {
			kernel_call(unwind_table_del)(island->table);
			island->table = NULL;
		}
	}
}
