// SPDX-License-Identifier: GPL-2.0
/*
 * The two-level table in which a trampoline finds a function's id, by its entry's key.
 *
 *   63         31 30              16 15               0
 *  +-------------+------------------+------------------+
 *  | all ones    | directory index  | offset in a leaf |    key
 *  +-------------+------------------+------------------+
 *
 * All kernel text lies in the top 2 GB. A leaf holds a 32-bit id at the byte offset of its
 * key: entries are more than four bytes apart, so ids do not overlap. Text that was never
 * patched shares one leaf of zeros, which spares the trampoline a test for NULL.
 */
#include <linux/sizes.h>
#include <linux/vmalloc.h>

#include "arch/x86/internal.h"

#define LEAF_SIZE (SZ_64K + sizeof(u32))

static_assert(ENTRY_KEY == MCOUNT_INSN_SIZE);
static_assert(__START_KERNEL_map == -(unsigned long)DIRECTORY_SIZE * SZ_64K);

u8 *xtrace_directory[DIRECTORY_SIZE] __aligned(SMP_CACHE_BYTES);

static u8 *empty_leaf;

static u8 **leaf_of(unsigned long entry)
{
	return &xtrace_directory[((entry + ENTRY_KEY) >> 16) % DIRECTORY_SIZE];
}

static u32 *id_at(unsigned long entry)
{
	return (u32 *)(READ_ONCE(*leaf_of(entry)) + (u16)(entry + ENTRY_KEY));
}

int xtrace_arch_add_entry(unsigned long entry, u32 id)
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

void xtrace_arch_remove_entry(unsigned long entry)
{
	if (*leaf_of(entry) != empty_leaf)
		*id_at(entry) = ID_UNKNOWN;
}

/* An address that is no entry can read parts of two ids, hence the bound. */
u32 xtrace_arch_find_entry(unsigned long entry)
{
	return *id_at(entry) % NR_IDS;
}

int __init xtrace_x86_directory_init(void)
{
	empty_leaf = vzalloc(LEAF_SIZE);
	if (!empty_leaf)
		return -ENOMEM;

	memset_p((void **)xtrace_directory, empty_leaf, DIRECTORY_SIZE);
	return 0;
}

void xtrace_x86_directory_exit(void)
{
	unsigned int i;

	for (i = 0; i < DIRECTORY_SIZE; i++)
		if (xtrace_directory[i] != empty_leaf)
			vfree(xtrace_directory[i]);
	vfree(empty_leaf);
}
