// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>
#include <xtrace/record.h>

#include "ring/area.h"

/* Fail rather than wake the OOM killer. */
#define GFP_AREA (GFP_KERNEL | __GFP_HIGHMEM | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/* An area that can hold a chunk is aligned to one. */
int xtrace_area_alloc(struct area *area, size_t size, int node)
{
	size_t align = size < XTRACE_CHUNK_SIZE ? PAGE_SIZE : PAGE_ALIGN(XTRACE_CHUNK_SIZE);
	unsigned int count = (size + align) / PAGE_SIZE - 1;
	typeof(area->whole) *whole = &area->whole;

	whole->pages = kvmalloc_array(count, sizeof(*whole->pages), GFP_KERNEL | __GFP_NOWARN);
	if (!whole->pages)
		return -ENOMEM;

	while (whole->nr_pages < count && !fatal_signal_pending(current)) {
		struct page *page = alloc_pages_node(node, GFP_AREA, 0);

		if (!page)
			break;
		whole->pages[whole->nr_pages++] = page;
		cond_resched();
	}
	if (whole->nr_pages == count)
		whole->address = vmap(whole->pages, count, VM_MAP, PAGE_KERNEL);
	if (!whole->address) {
		xtrace_area_free(area);
		return -ENOMEM;
	}

	area->address = PTR_ALIGN(whole->address, align);
	area->pages = whole->pages + (area->address - whole->address) / PAGE_SIZE;
	area->nr_pages = size / PAGE_SIZE;
	return 0;
}

void xtrace_area_free(struct area *area)
{
	typeof(area->whole) *whole = &area->whole;

	vunmap(whole->address);
	while (whole->nr_pages) {
		__free_page(whole->pages[--whole->nr_pages]);
		cond_resched();
	}
	kvfree(whole->pages);
	*area = (struct area){};
}
