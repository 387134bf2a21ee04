// SPDX-License-Identifier: GPL-2.0
/*
 * Text can lie further from the module than a branch reaches. So stubs are kept on islands:
 * pools that are allocated beside the text that needs them.
 */
#include "internal.h"

#define ISLAND_SIZE	SZ_256K

static void free_island(void *text)
{
	arch_remove_island(text);
	vfree(text);
}

/* Within @reach of both @low and @high. */
static noinline int add_island(unsigned long low, unsigned long high, unsigned long reach)
{
	unsigned long address;
	void *text;

	if (high - low >= 2 * reach - ISLAND_SIZE)
		return -ERANGE;
	text = kernel_call(__vmalloc_node_range_noprof)(ISLAND_SIZE, PAGE_SIZE,
			max_t(unsigned long, high - reach, MODULES_VADDR),
			min_t(unsigned long, low + reach, ISLANDS_END), GFP_KERNEL | __GFP_NOWARN,
			PAGE_KERNEL, VM_FLUSH_RESET_PERMS, NUMA_NO_NODE, (void *)_THIS_IP_);
	if (!text)
		return -ENOMEM;

	text = kasan_reset_tag(text);
	address = (unsigned long)text;
	if (arch_add_island(text, ISLAND_SIZE) ||
	    kernel_call(set_memory_ro)(address, ISLAND_SIZE / PAGE_SIZE) ||
	    kernel_call(set_memory_x)(address, ISLAND_SIZE / PAGE_SIZE) ||
	    xtrace_stubs_add_pool(text, ISLAND_SIZE)) {
		free_island(text);
		return -ENOMEM;
	}
	return 0;
}

unsigned long xtrace_island_take_stub(size_t size, unsigned long low, unsigned long high)
{
	const unsigned long reach = BRANCH_RANGE - PAGE_SIZE;
	unsigned long stub = xtrace_stub_take(size, high - reach, low + reach);

	/* First well within reach, so that the text around this site can use the island too. */
	if (stub || (add_island(low, high, reach / 4 * 3) && add_island(low, high, reach)))
		return stub;
	return xtrace_stub_take(size, high - reach, low + reach);
}

void xtrace_islands_free(void)
{
	void *text;

	while ((text = xtrace_stubs_remove_pool()))
		free_island(text);
}
