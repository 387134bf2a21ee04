// SPDX-License-Identifier: GPL-2.0
/*
 * An empty function under the module's own trampolines, in user space. The base of %gs is
 * zero here, so a per-CPU variable is an ordinary one. This file stands in for the rest of
 * the module: the tables, and a ring of the default size, so that its cache misses count.
 */
#include <err.h>
#include <stdint.h>
#include <xtrace/record.h>

/* Only the constants: the rest of these headers is for the kernel. */
#define __ASSEMBLY__ /* NOLINT(bugprone-reserved-identifier) */
#include "arch/lanes.h"
#include "arch/x86/trampoline.h"

#include "timing.h"

#define NR_CHUNKS ((16 << 20) / XTRACE_CHUNK_SIZE)

void xtrace_dummy_return(void);
void xtrace_slow_path(uint32_t tag);

uint64_t xtrace_cursors[NR_LANES], xtrace_filtered[NR_LANES];
uint8_t xtrace_modes[NR_LANES] = { [LANE_FIRST] = MODE_FIRST };
uint8_t xtrace_routes[NR_IDS] = { [ID_DUMMY] = LANE_FIRST };
uint8_t xtrace_joint_lanes[NR_IDS], xtrace_watched;
uint32_t xtrace_exit_prices[JOINT_LONE][NR_LANES], xtrace_tail_prices[JOINT_LONE][NR_LANES];
/* The top bit says that no preemption is due. */
uint32_t preempt_count = 1U << 31;
/* The linker puts xtrace_directory at its end, where the kernel's addresses would lead. */
uint8_t *low_directory[DIRECTORY_SIZE];

static _Alignas(XTRACE_CHUNK_SIZE) union {
	struct xtrace_chunk chunk;
	char bytes[XTRACE_CHUNK_SIZE];
} ring[NR_CHUNKS];
static unsigned long opened;

void xtrace_slow_path(uint32_t tag)
{
	struct xtrace_record *records = ring[opened++ % NR_CHUNKS].chunk.records;

	records[0] = (struct xtrace_record){ .tag = tag, .time = __builtin_ia32_rdtsc() };
	xtrace_cursors[LANE_FIRST] = ((uintptr_t)&records[1] + CURSOR_SLACK) / CURSOR_UNIT;
}

static void register_dummy(void)
{
	static uint8_t leaf[(1 << 16) + sizeof(uint32_t)];
	uintptr_t key = (uintptr_t)xtrace_dummy_return + ENTRY_KEY;

	leaf[(uint16_t)key] = ID_DUMMY;
	low_directory[key >> 16] = leaf;
}

/* There are two records for each call, and those still in the ring alternate, in time order. */
static void check_ring(unsigned long calls)
{
	uintptr_t next = xtrace_cursors[LANE_FIRST] * CURSOR_UNIT - CURSOR_SLACK;
	uintptr_t first = (uintptr_t)ring[(opened - 1) % NR_CHUNKS].chunk.records;
	unsigned long records = (opened - 1) * CHUNK_SLOTS + (next - first) / XTRACE_SLOT_SIZE;
	uint64_t time = 0;

	if (records != 2 * calls)
		errx(1, "%lu calls left %lu records", calls, records);
	for (unsigned long i = records - (NR_CHUNKS - 1) * CHUNK_SLOTS; i < records; i++) {
		const struct xtrace_record *record =
			&ring[i / CHUNK_SLOTS % NR_CHUNKS].chunk.records[i % CHUNK_SLOTS];
		uint32_t kind = i % 2 ? XTRACE_KIND_EXIT : XTRACE_KIND_ENTRY;

		if (record->tag != (TAG(kind) | ID_DUMMY) || record->time < time)
			errx(1, "record %lu is wrong", i);
		time = record->time;
	}
}

int main(void)
{
	register_dummy();
	check_ring(print_added_time(xtrace_dummy_return));
	return 0;
}
