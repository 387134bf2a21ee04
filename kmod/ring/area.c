// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "ring/area.h"

/* Fail rather than wake the OOM killer. */
#define GFP_AREA (GFP_KERNEL | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

int xtrace_area_alloc(struct area *area, size_t size, int node)
{
	unsigned int count = size / PAGE_SIZE;

	area->pages = kvmalloc_array(count, sizeof(*area->pages), GFP_KERNEL | __GFP_NOWARN);
	if (!area->pages)
		return -ENOMEM;

	while (area->nr_pages < count && !fatal_signal_pending(current)) {
		struct page *page = alloc_pages_node(node, GFP_AREA, 0);

		if (!page)
			break;
		area->pages[area->nr_pages++] = page;
		cond_resched();
	}
	if (area->nr_pages == count)
		area->address = vmap(area->pages, count, VM_MAP, PAGE_KERNEL);
	if (!area->address) {
		xtrace_area_free(area);
		return -ENOMEM;
	}
	return 0;
}

void xtrace_area_free(struct area *area)
{
	vunmap(area->address);
	while (area->nr_pages) {
		__free_page(area->pages[--area->nr_pages]);
		cond_resched();
	}
	kvfree(area->pages);
	*area = (struct area){};
}
