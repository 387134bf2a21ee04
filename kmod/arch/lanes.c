// SPDX-License-Identifier: GPL-2.0
#include <linux/preempt.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "arch/lanes.h"

static_assert(NR_IDS == XTRACE_MAX_FUNCTIONS);
static_assert(BIT(TAG_LANE_SHIFT) >= NR_IDS);
static_assert(XTRACE_MAX_RECORDINGS < LANE_GENERAL);
static_assert(BIT(LANE_GENERAL) == JOINT_LONE);

/* The preempt count and a cursor's guard have room for a writer in each context. */
static_assert(8 * XTRACE_SLOT_SIZE <= CURSOR_GUARD);
static_assert(PREEMPT_OFFSET == 1 && 8 * WRITING_BIAS <= PREEMPT_MASK);

u8 xtrace_routes[NR_IDS] __aligned(SMP_CACHE_BYTES);
u8 xtrace_joint_lanes[NR_IDS] __aligned(SMP_CACHE_BYTES);
u32 xtrace_exit_prices[JOINT_LONE][NR_LANES] __aligned(SMP_CACHE_BYTES);
u32 xtrace_tail_prices[JOINT_LONE][NR_LANES] __aligned(SMP_CACHE_BYTES);

DEFINE_PER_CPU_ALIGNED(unsigned long, xtrace_cursors[NR_LANES]);
DEFINE_PER_CPU_ALIGNED(u64, xtrace_filtered[NR_LANES]);
DEFINE_PER_CPU(u64, xtrace_modes);
DEFINE_PER_CPU(u8, xtrace_watched);
