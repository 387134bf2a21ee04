// SPDX-License-Identifier: GPL-2.0
#include <linux/preempt.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "arch/lanes.h"

static_assert(NR_IDS == XTRACE_MAX_FUNCTIONS);
static_assert(XTRACE_MAX_RECORDINGS < LANE_GENERAL);

/* The preempt count has room for a writer in each context. */
static_assert(PREEMPT_OFFSET == 1 && 8 * WRITING_BIAS <= PREEMPT_MASK);

u8 xtrace_routes[NR_IDS] __aligned(SMP_CACHE_BYTES);

DEFINE_PER_CPU_ALIGNED(u64, xtrace_cursors[NR_LANES]);
DEFINE_PER_CPU_ALIGNED(void *, xtrace_bases[NR_LANES]);
DEFINE_PER_CPU_ALIGNED(u64, xtrace_filtered[NR_LANES]);
DEFINE_PER_CPU(u64, xtrace_modes);
