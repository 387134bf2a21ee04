// SPDX-License-Identifier: GPL-2.0
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "arch/arch.h"

#define LEAF_SIZE (SZ_64K + sizeof(u32))

u8 *xtrace_directory[DIRECTORY_SIZE] __aligned(SMP_CACHE_BYTES);

static u8 *empty_leaf;

static u8 **leaf_of(unsigned long entry)
{
	return &xtrace_directory[((entry + MCOUNT_INSN_SIZE) >> 16) % DIRECTORY_SIZE];
}

static u32 *id_at(unsigned long entry)
{
	return (u32 *)(READ_ONCE(*leaf_of(entry)) + (u16)(entry + MCOUNT_INSN_SIZE));
}

int xtrace_directory_add(unsigned long entry, u32 id)
{
	if (*leaf_of(entry) == empty_leaf) {
		u8 *leaf = vzalloc(LEAF_SIZE);

		if (!leaf)
			return -ENOMEM;
		/* A trampoline that sees the leaf sees its zeros. */
		smp_store_release(leaf_of(entry), leaf);
	}
	*id_at(entry) = id;
	return 0;
}

void xtrace_directory_remove(unsigned long entry)
{
	if (*leaf_of(entry) != empty_leaf)
		*id_at(entry) = ID_UNKNOWN;
}

u32 xtrace_directory_word(unsigned long entry)
{
	return *id_at(entry);
}

/* An address that is no entry can read parts of two ids, hence the bound. */
u32 xtrace_directory_find(unsigned long entry)
{
	return *id_at(entry) % NR_IDS;
}

int __init xtrace_directory_init(void)
{
	empty_leaf = vzalloc(LEAF_SIZE);
	if (!empty_leaf)
		return -ENOMEM;

	memset_p((void **)xtrace_directory, empty_leaf, DIRECTORY_SIZE);
	return 0;
}

void xtrace_directory_exit(void)
{
	unsigned int i;

	for (i = 0; i < DIRECTORY_SIZE; i++)
		if (xtrace_directory[i] != empty_leaf)
			vfree(xtrace_directory[i]);
	vfree(empty_leaf);
}
