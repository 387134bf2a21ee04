// SPDX-License-Identifier: GPL-2.0
/*
 * Only its own CPU writes to a ring, so writers nest but never run side by side. Those here
 * have interrupts off, which leaves two hazards:
 *
 *  - An NMI can land anywhere, and write, close and open chunks itself. So shared state changes
 *    by a local cmpxchg, and comments mark where an NMI matters.
 *  - The writer that this one interrupted may hold a slot that it has not filled. So only the
 *    outermost writer publishes.
 *
 * The barriers A, B and C are paired with the reader's in <xtrace/device.h>.
 */
#include "ring/ring.h"

#define FULL_SIZE (XTRACE_CHUNK_SIZE - CURSOR_SLACK)

static struct xtrace_chunk *chunk_at(const struct ring *ring, u64 sequence)
{
	return ring->chunks.address + (sequence & (ring->nr_chunks - 1)) * XTRACE_CHUNK_SIZE;
}

static bool is_outermost_writer(void)
{
	return nested_writers() == 1;
}

/* User space can write any value there, so it is clamped. */
static u64 consumed_by_reader(const struct ring *ring, u64 head)
{
	/* B */
	return min(arch_load_acquire_u64(&ring->reader->consumed), head);
}

bool xtrace_ring_wants_reader(const struct ring *ring)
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
	arch_store_release_u64(&ring->shared->head, sequence);

	/* A wake-up that cannot be sent from here is sent with the next chunk. */
	if (xtrace_ring_wants_reader(ring) && wq_has_sleeper(&ring->policy->readers) &&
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
		move_count(&ring->shared->tail, tail, min(sequence + 1 - keep, head));
		tail = READ_ONCE(ring->shared->tail);
	}
	/* C */
	smp_wmb();
	return true;
}

/* The rest of the chunk is reserved like a record, which keeps others out of it. */
static void close_chunk(struct ring *ring, unsigned long cursor)
{
	void *end = cursor_slot(cursor);
	struct xtrace_chunk *chunk = PTR_ALIGN_DOWN(end, XTRACE_CHUNK_SIZE);

	if (move_cursor(ring, cursor, cursor_at(chunk->records + CHUNK_SLOTS)))
		chunk->size = end - (void *)chunk;
}

/* An NMI may open the chunk first. Either way, the caller reads the cursor again. */
static void open_chunk(struct ring *ring, u64 sequence, unsigned long closed_cursor, u64 now)
{
	struct xtrace_chunk *chunk = chunk_at(ring, sequence);

	if (!move_count(&ring->opened, sequence, sequence + 1))
		return;

	chunk->sequence = sequence;
	chunk->time = now;
	chunk->lost = READ_ONCE(ring->shared->lost);
	chunk->size = FULL_SIZE;
	chunk->cpu = ring->cpu;
	chunk->task = ring->task;

	/* If an NMI has opened a later chunk since the first cmpxchg, this one stays empty. */
	if (!move_cursor(ring, closed_cursor, cursor_at(chunk->records)))
		chunk->size = sizeof(*chunk);
}

static void increment(u64 *counter)
{
	u64 count;

	do
		count = READ_ONCE(*counter);
	while (!move_count(counter, count, count + 1));
}

struct xtrace_record *xtrace_ring_reserve_slowly(struct ring *ring, unsigned int slots, u64 now)
{
	assert_writer();
	for (;;) {
		/* In this order, so that a cursor with no room covers all below @sequence. */
		u64 sequence = READ_ONCE(ring->opened);
		unsigned long cursor = READ_ONCE(*ring->cursor);
		bool closed = READ_ONCE(ring->policy->closed);

		if (cursor_has_room(cursor, slots) && !closed) {
			unsigned long next = cursor_advance(cursor, slots);

			if (move_cursor(ring, cursor, next))
				return cursor_slot(cursor);
			continue;
		}
		if (cursor_has_room(cursor, 1)) {
			close_chunk(ring, cursor);
			continue;
		}

		publish(ring, sequence);
		if (!closed && make_room(ring, sequence)) {
			open_chunk(ring, sequence, cursor, now);
			continue;
		}

		/* A new value, so that an open_chunk() beneath us fails its cmpxchg. */
		if (!move_cursor(ring, cursor, cursor_parked(sequence)))
			continue;
		/* Pairs with xtrace_trigger_fire(): if its hold left no room, @closed is seen. */
		smp_rmb();
		if (!READ_ONCE(ring->policy->closed))
			increment(&ring->shared->lost);
		return NULL;
	}
}

static u64 close_current_chunk(struct ring *ring)
{
	for (;;) {
		u64 sequence = READ_ONCE(ring->opened);
		unsigned long cursor = READ_ONCE(*ring->cursor);

		if (!cursor_has_room(cursor, 1))
			return sequence;
		close_chunk(ring, cursor);
	}
}

/* For an event that could not be made into a record. Losses fall between chunks. */
void xtrace_ring_count_loss(struct ring *ring)
{
	assert_writer();
	increment(&ring->shared->lost);
	increment(&ring->shared->missed);
	close_current_chunk(ring);
}

void xtrace_ring_count_unhooked(struct ring *ring)
{
	assert_writer();
	increment(&ring->shared->unhooked);
}

/* Publishes all that has been written, unless it has interrupted a writer. */
bool xtrace_ring_flush(struct ring *ring)
{
	assert_writer();
	if (!is_outermost_writer())
		return false;
	publish(ring, close_current_chunk(ring));
	return true;
}

/* Forgets what was written, in a ring that no reader has seen yet. */
void xtrace_ring_reset(struct ring *ring)
{
	*ring->cursor = cursor_parked(0);
	ring->opened = 0;
	ring->shared->head = 0;
	ring->shared->tail = 0;
}

/* Takes the published chunks of a ring that is closed for overwritten. Any CPU may do that. */
void xtrace_ring_discard(struct ring *ring)
{
	WARN_ON_ONCE(!ring->policy->closed);
	arch_store_release_u64(&ring->shared->tail, read_count(&ring->shared->head));
}

const struct xtrace_record *xtrace_ring_peek(const struct ring *ring, u64 sequence,
					     unsigned int *slots)
{
	const struct xtrace_chunk *chunk = chunk_at(ring, sequence);
	unsigned long cursor = READ_ONCE(*ring->cursor);
	unsigned long written = (unsigned long)cursor_slot(cursor) - (unsigned long)chunk;
	u32 size = READ_ONCE(chunk->size);

	if (cursor_has_room(cursor, 1) && written < FULL_SIZE)
		size = written;
	*slots = (clamp_t(u32, size, sizeof(*chunk), FULL_SIZE) - sizeof(*chunk)) / XTRACE_SLOT_SIZE;
	return chunk->records;
}
