/* SPDX-License-Identifier: GPL-2.0 */
/* One CPU's ring of one recording. <xtrace/device.h> has the protocol with the reader. */
#ifndef XTRACE_RING_H
#define XTRACE_RING_H

#include <linux/irq_work.h>
#include <linux/wait.h>
#include <xtrace/device.h>

#include "arch/x86/lanes.h"
#include "ring/area.h"

#define CHUNK_SLOTS ((XTRACE_CHUNK_SIZE - sizeof(struct xtrace_chunk)) / XTRACE_SLOT_SIZE)

/* What the rings of a recording have in common. */
struct ring_policy {
	bool overwrite;
	bool keep_half;		/* when overwriting, leave the other half free */
	bool closed;		/* end each ring at its next reservation; count no losses */
	atomic_t holds;		/* while positive, overwrite nothing that is unread */
	wait_queue_head_t readers;
	struct irq_work wake;
};

struct ring {
	/* Written only by this CPU's writers. */
	u64 *cursor;
	u64 opened;			/* how many chunks */
	struct xtrace_task task;	/* for the header of the next chunk */

	struct ring_policy *policy;
	struct xtrace_ring *shared;
	const struct xtrace_reader *reader;
	u64 nr_chunks;
	unsigned int cpu;
	struct area chunks, shared_page, reader_page;
};

void ring_policy_init(struct ring_policy *policy);
int ring_init(struct ring *ring, struct ring_policy *policy, unsigned int lane, unsigned int cpu,
	      size_t size);
void ring_free(struct ring *ring);
bool ring_wants_reader(const struct ring *ring);

/* For a writer on the ring's CPU, with interrupts off and WRITING_BIAS added. */
struct xtrace_record *ring_reserve(struct ring *ring, unsigned int slots, u64 now);
void ring_count_loss(struct ring *ring);
void ring_count_unhooked(struct ring *ring);
bool ring_flush(struct ring *ring);
void ring_reset(struct ring *ring);

/* For those who look without taking part, and can bear a torn chunk. */
const struct xtrace_record *ring_peek(const struct ring *ring, u64 sequence, unsigned int *slots);

static inline unsigned int record_kind(const struct xtrace_record *record)
{
	return record->tag >> XTRACE_KIND_SHIFT;
}

static inline unsigned int record_slots(const struct xtrace_record *record)
{
	u32 tag = READ_ONCE(record->tag);

	return tag < TAG(XTRACE_KIND_SIZED) ? 1 : 1 + (tag & XTRACE_SLOTS_MASK);
}

static inline u32 sized_tag(unsigned int kind, unsigned int detail, size_t payload_size)
{
	return TAG(kind) | detail << XTRACE_DETAIL_SHIFT |
	       DIV_ROUND_UP(payload_size, XTRACE_SLOT_SIZE);
}

#endif
