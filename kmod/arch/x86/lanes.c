// SPDX-License-Identifier: GPL-2.0
/*
 * The tables that the trampolines read.
 *
 * All kernel text lies in the top 2 GB. The directory has a leaf for each 64 KB of
 * that, and a leaf holds an id at the very offset of its key: entries are more than
 * four bytes apart, so ids do not overlap. Text that was never patched shares one
 * leaf of zeros, which spares the trampoline a test.
 */
#include <linux/ftrace.h>
#include <linux/sizes.h>
#include <linux/vmalloc.h>
#include <asm/ibt.h>
#include <xtrace/netlink.h>

#include "arch/x86/lanes.h"

#define LEAF_SIZE (SZ_64K + sizeof(u32))

static_assert(NR_IDS == XTRACE_MAX_FUNCTIONS);
static_assert(BIT_ULL(32) + XTRACE_SLOT_SIZE == CURSOR_STEP);
static_assert(ENTRY_KEY == MCOUNT_INSN_SIZE);
static_assert(__START_KERNEL_map == -(unsigned long)DIRECTORY_SIZE * SZ_64K);

/* The bias is in the preemption bits, with room for a writer in each context. */
static_assert(PREEMPT_OFFSET == 1 && 8 * WRITING_BIAS <= PREEMPT_MASK);

/* The slow path builds a struct pt_regs at the offsets of <asm/ptrace-abi.h>. */
#define ASSERT_SAVED_AT(member, slot) \
	static_assert(offsetof(struct pt_regs, member) == (slot) * sizeof(long))
ASSERT_SAVED_AT(r9, 8);
ASSERT_SAVED_AT(r8, 9);
ASSERT_SAVED_AT(ax, 10);
ASSERT_SAVED_AT(cx, 11);
ASSERT_SAVED_AT(dx, 12);
ASSERT_SAVED_AT(si, 13);
ASSERT_SAVED_AT(di, 14);
ASSERT_SAVED_AT(sp, 19);
static_assert(sizeof(struct pt_regs) == 21 * sizeof(long));

DEFINE_PER_CPU_ALIGNED(u64, xtrace_cursors[NR_LANES]);
DEFINE_PER_CPU_ALIGNED(void *, xtrace_bases[NR_LANES]);
DEFINE_PER_CPU(u64, xtrace_modes);
DEFINE_PER_CPU_ALIGNED(u64, xtrace_filtered[NR_LANES]);

u8 xtrace_lanes[NR_IDS] __aligned(SMP_CACHE_BYTES);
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

int lanes_add_entry(unsigned long entry, u32 id)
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

/* Only for text that is being freed: a preempted task may have yet to look. */
void lanes_remove_entry(unsigned long entry)
{
	if (*leaf_of(entry) != empty_leaf)
		*id_at(entry) = ID_UNKNOWN;
}

/* An address that is no entry can yield parts of its neighbours' ids, hence the bound. */
u32 lanes_find_entry(unsigned long entry)
{
	return *id_at(entry) % NR_IDS;
}

u32 lanes_tail_callee(u32 tag, struct pt_regs *regs)
{
	if (tag & TAG_INDIRECT)
		return lanes_find_entry(regs->ax + ENDBR_INSN_SIZE);
	return regs->ax % NR_IDS;
}

int __init lanes_init(void)
{
	empty_leaf = vzalloc(LEAF_SIZE);
	if (!empty_leaf)
		return -ENOMEM;

	memset_p((void **)xtrace_directory, empty_leaf, DIRECTORY_SIZE);
	xtrace_lanes[ID_UNKNOWN] = LANE_GENERAL;
	if (lanes_add_entry((unsigned long)xtrace_specimen, ID_SPECIMEN) ||
	    lanes_add_entry((unsigned long)xtrace_tail_specimen, ID_SPECIMEN) ||
	    lanes_add_entry((unsigned long)xtrace_hooked_specimen, ID_SPECIMEN)) {
		lanes_exit();
		return -ENOMEM;
	}
	return 0;
}

void lanes_exit(void)
{
	unsigned int i;

	for (i = 0; i < DIRECTORY_SIZE; i++)
		if (xtrace_directory[i] != empty_leaf)
			vfree(xtrace_directory[i]);
	vfree(empty_leaf);
}
