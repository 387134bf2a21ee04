// SPDX-License-Identifier: GPL-2.0
/*
 * Only its own CPU writes to a ring, so writers nest but never run side by side.
 * The code here runs with interrupts off, which leaves two things to care about:
 *
 *  - An NMI can land anywhere, and write, close and open chunks itself. Hence the
 *    unlocked cmpxchg, and the comments that mark where it matters.
 *  - The writer that this one interrupted may hold a slot that it has not filled.
 *    Only a writer with none beneath it moves the head.
 */
#include <linux/topology.h>

#include "ring/ring.h"

/* A cursor with no room, which failed reservations will not wrap round. */
#define CURSOR_PARKED BIT_ULL(62)

static unsigned int room_in(u64 cursor)
{
	return (s64)cursor < 0 ? ~(u32)(cursor >> 32) : 0;
}

static u32 offset_of_chunk(const struct ring *ring, u64 sequence)
{
	return (sequence & (ring->nr_chunks - 1)) * XTRACE_CHUNK_SIZE;
}

static bool is_outermost_writer(void)
{
	return (preempt_count() & PREEMPT_MASK) < 2 * WRITING_BIAS;
}

/* The reader's page holds anything that it likes. */
static u64 consumed_by_reader(const struct ring *ring, u64 head)
{
	/* B */
	return min(smp_load_acquire(&ring->reader->consumed), head);
}

bool ring_wants_reader(const struct ring *ring)
{
	u64 head = READ_ONCE(ring->shared->head);

	return !ring->policy->overwrite &&
	       head - consumed_by_reader(ring, head) >= ring->nr_chunks / 4;
}

/* Every chunk below @sequence is closed. */
static void publish(struct ring *ring, u64 sequence)
{
	if (sequence == ring->shared->head || !is_outermost_writer())
		return;

	/* A */
	smp_store_release(&ring->shared->head, sequence);

	/* A wake-up that cannot be sent from here is sent with the next chunk. */
	if (ring_wants_reader(ring) && wq_has_sleeper(&ring->policy->readers) &&
	    rcu_is_watching())
		irq_work_queue(&ring->policy->wake);
}

/* Whether chunk @sequence may be written. If so, the tail has passed what it replaces. */
static bool make_room(struct ring *ring, u64 sequence)
{
	const struct ring_policy *policy = ring->policy;
	u64 head = READ_ONCE(ring->shared->head), tail = READ_ONCE(ring->shared->tail);
	u64 keep = ring->nr_chunks, oldest_needed = head;

	if (!policy->overwrite || atomic_read(&policy->holds) > 0)
		oldest_needed = max(tail, consumed_by_reader(ring, head));
	else if (policy->keep_half)
		keep /= 2;

	if (sequence >= oldest_needed + ring->nr_chunks)
		return false;

	/* An NMI may move the tail further, and it must not come back. */
	while (sequence + 1 > tail + keep && tail < head) {
		cmpxchg_local(&ring->shared->tail, tail, min(sequence + 1 - keep, head));
		tail = READ_ONCE(ring->shared->tail);
	}
	/* C */
	smp_wmb();
	return true;
}

/* The rest of the chunk is reserved like a record, which keeps others out of it. */
static void close_chunk(struct ring *ring, u64 cursor)
{
	u32 offset = cursor;
	struct xtrace_chunk *chunk = ring->chunks.address + round_down(offset, XTRACE_CHUNK_SIZE);

	if (cmpxchg_local(ring->cursor, cursor, cursor + room_in(cursor) * CURSOR_STEP) == cursor)
		chunk->size = offset % XTRACE_CHUNK_SIZE;
}

/* The caller tries again whatever comes of it, for an NMI may have done the job. */
static void open_chunk(struct ring *ring, u64 sequence, u64 closed_cursor, u64 now)
{
	u32 offset = offset_of_chunk(ring, sequence);
	struct xtrace_chunk *chunk = ring->chunks.address + offset;
	u64 cursor = (u64)~CHUNK_SLOTS << 32 | (offset + sizeof(*chunk));

	if (cmpxchg_local(&ring->opened, sequence, sequence + 1) != sequence)
		return;

	chunk->sequence = sequence;
	chunk->time = now;
	chunk->lost = READ_ONCE(ring->shared->lost);
	chunk->size = XTRACE_CHUNK_SIZE;
	chunk->cpu = ring->cpu;
	chunk->task = ring->task;

	/* An NMI that came since the claim has moved on from this chunk: it stays empty. */
	if (cmpxchg_local(ring->cursor, closed_cursor, cursor) != closed_cursor)
		chunk->size = sizeof(*chunk);
}

static void count_in(u64 *counter)
{
	u64 count;

	do
		count = READ_ONCE(*counter);
	while (cmpxchg_local(counter, count, count + 1) != count);
}

/* Returns @slots adjacent slots, or NULL, having counted the loss. */
struct xtrace_record *ring_reserve(struct ring *ring, unsigned int slots, u64 now)
{
	for (;;) {
		/* In this order: if the cursor is closed, so is every chunk below @sequence. */
		u64 sequence = READ_ONCE(ring->opened);
		u64 cursor = READ_ONCE(*ring->cursor);
		bool closed = READ_ONCE(ring->policy->closed);

		if (likely(room_in(cursor) >= slots && !closed)) {
			u64 next = cursor + slots * CURSOR_STEP;

			if (cmpxchg_local(ring->cursor, cursor, next) == cursor)
				return ring->chunks.address + (u32)cursor;
			continue;
		}
		if (room_in(cursor)) {
			close_chunk(ring, cursor);
			continue;
		}

		publish(ring, sequence);
		if (!closed && make_room(ring, sequence)) {
			open_chunk(ring, sequence, cursor, now);
			continue;
		}

		/* With the count in it, the cursor tells an interrupted open_chunk() of others. */
		if (cmpxchg_local(ring->cursor, cursor, CURSOR_PARKED | (u32)sequence) != cursor)
			continue;
		/* The hold that make_room() met may be one that came with the closing. */
		smp_rmb();
		if (!READ_ONCE(ring->policy->closed))
			count_in(&ring->shared->lost);
		return NULL;
	}
}

static u64 close_current_chunk(struct ring *ring)
{
	for (;;) {
		u64 sequence = READ_ONCE(ring->opened);
		u64 cursor = READ_ONCE(*ring->cursor);

		if (!room_in(cursor))
			return sequence;
		close_chunk(ring, cursor);
	}
}

/* For an event that could not be made into a record. Losses fall between chunks. */
void ring_count_loss(struct ring *ring)
{
	count_in(&ring->shared->lost);
	count_in(&ring->shared->missed);
	close_current_chunk(ring);
}

void ring_count_unhooked(struct ring *ring)
{
	count_in(&ring->shared->unhooked);
}

/* Publishes all that has been written, unless it has interrupted a writer. */
bool ring_flush(struct ring *ring)
{
	if (!is_outermost_writer())
		return false;
	publish(ring, close_current_chunk(ring));
	return true;
}

/* Forgets what was written, in a ring that no reader has seen yet. */
void ring_reset(struct ring *ring)
{
	*ring->cursor = CURSOR_PARKED;
	ring->opened = 0;
	ring->shared->head = 0;
	ring->shared->tail = 0;
}

const struct xtrace_record *ring_peek(const struct ring *ring, u64 sequence, unsigned int *slots)
{
	u32 offset = offset_of_chunk(ring, sequence);
	const struct xtrace_chunk *chunk = ring->chunks.address + offset;
	u64 cursor = READ_ONCE(*ring->cursor);
	u32 size = READ_ONCE(chunk->size);

	if (room_in(cursor) && (u32)cursor - offset < XTRACE_CHUNK_SIZE)
		size = (u32)cursor - offset;
	*slots = (clamp_t(u32, size, sizeof(*chunk), XTRACE_CHUNK_SIZE) - sizeof(*chunk)) /
		 XTRACE_SLOT_SIZE;
	return chunk->records;
}

static void wake_readers(struct irq_work *work)
{
	wake_up_interruptible_all(&container_of(work, struct ring_policy, wake)->readers);
}

void ring_policy_init(struct ring_policy *policy)
{
	init_waitqueue_head(&policy->readers);
	init_irq_work(&policy->wake, wake_readers);
}

/* Nobody may be using @lane on @cpu. */
int ring_init(struct ring *ring, struct ring_policy *policy, unsigned int lane, unsigned int cpu,
	      size_t size)
{
	int node = cpu_to_node(cpu);
	int err;

	err = area_alloc(&ring->chunks, size, node) ?:
	      area_alloc(&ring->shared_page, PAGE_SIZE, node) ?:
	      area_alloc(&ring->reader_page, PAGE_SIZE, node);
	if (err) {
		ring_free(ring);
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
	per_cpu(xtrace_bases[lane], cpu) = ring->chunks.address;
	ring_reset(ring);
	return 0;
}

void ring_free(struct ring *ring)
{
	/* The lane's next recording may get no ring on this CPU. */
	if (ring->cursor)
		*ring->cursor = CURSOR_PARKED;
	area_free(&ring->chunks);
	area_free(&ring->shared_page);
	area_free(&ring->reader_page);
}
