// SPDX-License-Identifier: GPL-2.0
/* Allocates and frees rings. Process context. */
#include <linux/topology.h>

#include "ring/ring.h"

static void wake_readers(struct irq_work *work)
{
	wake_up_interruptible_all(&container_of(work, struct ring_policy, wake)->readers);
}

void xtrace_ring_policy_init(struct ring_policy *policy)
{
	init_waitqueue_head(&policy->readers);
	init_irq_work(&policy->wake, wake_readers);
}

/* Nobody may be using @lane on @cpu. */
int xtrace_ring_init(struct ring *ring, struct ring_policy *policy, unsigned int lane,
		     unsigned int cpu, size_t size)
{
	int node = cpu_to_node(cpu);
	int err;

	err = xtrace_area_alloc(&ring->chunks, size, node)		     ?:
		      xtrace_area_alloc(&ring->shared_page, PAGE_SIZE, node) ?:
		      xtrace_area_alloc(&ring->reader_page, PAGE_SIZE, node);
	if (err) {
		xtrace_ring_free(ring);
		return err;
	}

	ring->policy = policy;
	ring->cpu = cpu;
	ring->nr_chunks = size / XTRACE_CHUNK_SIZE;
	ring->reader = ring->reader_page.address;
	ring->shared = ring->shared_page.address;
	ring->shared->nr_chunks = ring->nr_chunks;
	ring->shared->cpu = cpu;
	ring->cursor = per_cpu_ptr(&xtrace_cursors[lane], cpu);
	xtrace_ring_reset(ring);
	return 0;
}

void xtrace_ring_free(struct ring *ring)
{
	/* The lane's next recording may get no ring on this CPU. */
	if (ring->cursor)
		*ring->cursor = cursor_parked(0);
	xtrace_area_free(&ring->chunks);
	xtrace_area_free(&ring->shared_page);
	xtrace_area_free(&ring->reader_page);
}
