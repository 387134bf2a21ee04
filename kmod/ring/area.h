/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RING_AREA_H
#define XTRACE_RING_AREA_H

#include <linux/mm_types.h>

/* Pages that are mapped in the kernel, and can be in a reader. */
struct area {
	void *address;
	struct page **pages;
	unsigned int nr_pages;

	/* The same, with the pages that were added to align it. */
	struct {
		void *address;
		struct page **pages;
		unsigned int nr_pages;
	} whole;
};

int xtrace_area_alloc(struct area *area, size_t size, int node);
void xtrace_area_free(struct area *area);

#endif
