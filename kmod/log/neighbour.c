// SPDX-License-Identifier: GPL-2.0
/* What it costs to share an fentry site with another user of ftrace. */
#include <linux/ktime.h>

#include "log/neighbour.h"
#include "ring/ring.h"

/* Does what ftrace's list function does for a site: tests each ops, up to the closing stub. */
static u64 time_list(unsigned long ip, struct arch_regs *regs)
{
	struct ftrace_ops __rcu **list = kernel_object(ftrace_ops_list);
	u64 before = ktime_get_mono_fast_ns(), start = ktime_get_mono_fast_ns();
	struct ftrace_ops *ops = rcu_dereference_raw(*list);

	for (; rcu_access_pointer(ops->next); ops = rcu_dereference_raw(ops->next))
		kernel_call(ftrace_ops_test)(ops, ip, regs);
	return max_t(s64, ktime_get_mono_fast_ns() - start - (start - before), 1);
}

/* The nanoseconds that sharing adds to an entry. Neighbours change, so it is timed each second. */
u32 xtrace_neighbour_cost(struct tracee *tracee, struct arch_regs *regs)
{
	u8 second = jiffies / HZ;
	u64 cold, warm;

	/* ftrace frees no ops while a CPU has interrupts off. */
	assert_writer();
	if (!READ_ONCE(tracee->list_ns) || READ_ONCE(tracee->list_timed) != second) {
		cold = time_list(tracee->entry, regs);
		warm = time_list(tracee->entry, regs);
		WRITE_ONCE(tracee->list_ns, min3(cold, warm, (u64)U16_MAX));
		WRITE_ONCE(tracee->list_timed, second);
	}
	return READ_ONCE(tracee->list_ns);
}
