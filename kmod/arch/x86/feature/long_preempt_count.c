// SPDX-License-Identifier: GPL-2.0
/* In 7.3 the preempt count has 64 bits. The reschedule flag is always the top one. */
#include <linux/build_bug.h>
#include <linux/preempt.h>

#ifdef HAVE_LONG_PREEMPT_COUNT
static_assert(PREEMPT_NEED_RESCHED == 1UL << 63);
#else
static_assert(PREEMPT_NEED_RESCHED == 1UL << 31);
#endif
