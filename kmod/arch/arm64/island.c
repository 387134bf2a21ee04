// SPDX-License-Identifier: GPL-2.0
/*
 * Modules lie up to 2 GiB from the core, and a branch reaches 128 MiB. So stubs are kept on
 * islands: pools that are allocated beside the text that needs them.
 */
#include "arch/arm64/internal.h"

#define ISLAND_SIZE	SZ_256K
/* Less than a branch's range, so that the text around an island's first site can use it too. */
#define ISLAND_REACH	(BRANCH_RANGE - SZ_32M)

static noinline int add_island(unsigned long low, unsigned long high)
{
	unsigned long address;
	void *text;

	text = kernel_call(__vmalloc_node_range_noprof)(ISLAND_SIZE, PAGE_SIZE,
			max_t(unsigned long, low, MODULES_VADDR), high, GFP_KERNEL | __GFP_NOWARN,
			PAGE_KERNEL, VM_FLUSH_RESET_PERMS, NUMA_NO_NODE, (void *)_THIS_IP_);
	if (!text)
		return -ENOMEM;

	text = kasan_reset_tag(text);
	address = (unsigned long)text;
	if (kernel_call(set_memory_ro)(address, ISLAND_SIZE / PAGE_SIZE) ||
	    kernel_call(set_memory_x)(address, ISLAND_SIZE / PAGE_SIZE) ||
	    xtrace_stubs_add_pool(text, ISLAND_SIZE)) {
		vfree(text);
		return -ENOMEM;
	}
	return 0;
}

unsigned long xtrace_arm64_take_stub(size_t size, unsigned long one, unsigned long other)
{
	unsigned long low = min(one, other), high = max(one, other);
	unsigned long first = high - BRANCH_RANGE + size, end = low + BRANCH_RANGE;
	unsigned long stub = xtrace_stub_take(size, first, end);

	if (stub || high - low > ISLAND_REACH || add_island(high - ISLAND_REACH, low + ISLAND_REACH))
		return stub;
	return xtrace_stub_take(size, first, end);
}

void xtrace_arm64_free_islands(void)
{
	void *text;

	while ((text = xtrace_stubs_remove_pool()))
		vfree(text);
}
