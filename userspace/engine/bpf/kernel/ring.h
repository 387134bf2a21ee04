/* SPDX-License-Identifier: GPL-2.0 */
/* The writer's side of a ring; shared.h has the protocol. */
#ifndef XTRACE_ENGINE_BPF_RING_H
#define XTRACE_ENGINE_BPF_RING_H

#include "types.h"
#include "shared.h"
#include "common/record.h"

/* Each retry means that an interrupt or another task logged within a few instructions. */
#define RESERVE_RETRIES 4

const volatile struct settings settings;
struct state state;

/* xtracectl sets how many there are, and how large. */
struct {
	__uint(type, BPF_MAP_TYPE_ARRAY);
	__uint(map_flags, BPF_F_MMAPABLE);
	__uint(key_size, sizeof(__u32));
} rings SEC(".maps");

/* NULL on a CPU that was plugged in after the rings were made. */
static __always_inline struct ring *this_ring(void)
{
	__u32 cpu = bpf_get_smp_processor_id();

	return bpf_map_lookup_elem(&rings, &cpu);
}

/* The clock is read between the two looks at the head, so a ring's times never fall. */
static __always_inline bool try_reserve(struct ring *ring, __u64 size,
					struct xtrace_record **record)
{
	__u64 head = READ_ONCE(ring->head), end = head + size, time;

	/* RING_CLOSED fails this test too. */
	if (end - READ_ONCE(ring->tail) > settings.ring_size)
		return false;
	time = bpf_ktime_get_ns();
	if (__sync_val_compare_and_swap(&ring->head, head, end) != head)
		return false;
	*record = (void *)ring->bytes + (head & (settings.ring_size - XTRACE_SLOT_SIZE));
	(*record)->time = time;
	return true;
}

/* Takes @size bytes, at most RING_SPILL, and sets the first record's time. */
static __always_inline struct xtrace_record *reserve(struct ring *ring, __u64 size)
{
	struct xtrace_record *record;

	/* Outside the loop, this keeps its values in registers. */
	if (__builtin_expect(try_reserve(ring, size, &record), true))
		return record;
#pragma nounroll
	for (int tries = 0; tries < RESERVE_RETRIES; tries++)
		if (try_reserve(ring, size, &record))
			return record;
	__sync_fetch_and_or(&ring->head, RING_CLOSED);
	__sync_fetch_and_add(&ring->lost, 1);
	return NULL;
}

/* Pairs with the load of the tag in packer.c. */
static __always_inline void commit(struct xtrace_record *record, __u32 tag, __u32 value)
{
	record->value = value;
	arch_store_release(&record->tag, tag);
}

/* Logs a record that has no payload. */
static __always_inline void log_record(struct ring *ring, __u32 tag, __u32 value)
{
	struct xtrace_record *record = reserve(ring, sizeof(*record));

	if (record)
		commit(record, tag, value);
}

#endif
