/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's ring of one recording. <xtrace/device.h> has the protocol with the reader. */
#ifndef XTRACE_RING_H
#define XTRACE_RING_H

#include <linux/irq_work.h>
#include <linux/wait.h>
#include <xtrace/device.h>

#include "arch/arch.h"
#include "common/record.h"
#include "ring/area.h"

/* What the rings of a recording have in common. */
struct ring_policy {
	bool overwrite;
	bool keep_half;		/* when overwriting, leave the other half free */
	bool closed;		/* the next writer ends each ring; count no losses */
	atomic_t holds;		/* while positive, overwrite nothing that is unread */
	wait_queue_head_t readers;
	struct irq_work wake;
};

struct ring {
	/* Written only by this CPU's writers. */
	unsigned long *cursor;
	u64 opened;			/* how many chunks */
	struct xtrace_task task;	/* for the header of the next chunk */

	struct ring_policy *policy;
	struct xtrace_ring *shared;
	const struct xtrace_reader *reader;
	u64 nr_chunks;
	unsigned int cpu;
	struct area chunks, shared_page, reader_page;
};

void xtrace_ring_policy_init(struct ring_policy *policy);
int xtrace_ring_init(struct ring *ring, struct ring_policy *policy, unsigned int lane,
		     unsigned int cpu, size_t size);
void xtrace_ring_free(struct ring *ring);
bool xtrace_ring_wants_reader(const struct ring *ring);

struct xtrace_record *xtrace_ring_reserve_slowly(struct ring *ring, unsigned int slots, u64 now);
void xtrace_ring_count_loss(struct ring *ring);
void xtrace_ring_count_unhooked(struct ring *ring);
bool xtrace_ring_flush(struct ring *ring);
void xtrace_ring_reset(struct ring *ring);
void xtrace_ring_discard(struct ring *ring);

/* Reads a chunk from any CPU, without synchronization. Its records may be torn. */
const struct xtrace_record *xtrace_ring_peek(const struct ring *ring, u64 sequence,
					     unsigned int *slots);

/* The writers that are under way on this CPU, trampolines included. */
static inline unsigned int nested_writers(void)
{
	return (preempt_count() & PREEMPT_MASK) / WRITING_BIAS;
}

/* Not lockdep_assert_irqs_disabled(): a traced call can come before lockdep has been told. */
#define assert_writer() lockdep_assert_once(irqs_disabled() && nested_writers())

/*
 * These two return whether they stored. cmpxchg_local() need not be a compiler barrier, and an
 * NMI must find the stores around it in their order.
 */
static __always_inline bool move_cursor(struct ring *ring, unsigned long old, unsigned long new)
{
	bool moved;

	barrier();
	moved = cmpxchg_local(ring->cursor, old, new) == old;
	barrier();
	return moved;
}

static __always_inline bool move_count(u64 *count, u64 old, u64 new)
{
	bool moved;

	barrier();
	moved = cmpxchg64_local(count, old, new) == old;
	barrier();
	return moved;
}

/* Returns @slots adjacent slots, or NULL, having counted the loss. */
static __always_inline struct xtrace_record *ring_reserve(struct ring *ring, unsigned int slots,
							  u64 now)
{
	unsigned long cursor = READ_ONCE(*ring->cursor);

	assert_writer();
	if (likely(cursor_has_room(cursor, slots) && !READ_ONCE(ring->policy->closed) &&
		   move_cursor(ring, cursor, cursor_advance(cursor, slots))))
		return cursor_slot(cursor);
	return xtrace_ring_reserve_slowly(ring, slots, now);
}

/* One that another CPU may be raising, with 32 bits at a time. */
static inline u64 read_count(const u64 *count)
{
	u64 value = READ_ONCE(*count);

	while (BITS_PER_LONG < 64 && value != READ_ONCE(*count))
		value = READ_ONCE(*count);
	return value;
}

#endif
