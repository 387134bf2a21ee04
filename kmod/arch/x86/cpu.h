/* SPDX-License-Identifier: GPL-2.0 */
/* What recordings need of the CPU: its clocks, its own interrupts, and its memory types. */
#ifndef XTRACE_ARCH_CPU_H
#define XTRACE_ARCH_CPU_H

#include <linux/timekeeping.h>
#include <linux/timex.h>

#include "compat/reason.h"

/* Each has tracepoints NAME_entry and NAME_exit, unless it is configured out. */
#define ARCH_VECTORS(X)			\
	X(local_timer)			\
	X(reschedule)			\
	X(call_function)		\
	X(call_function_single)		\
	X(irq_work)			\
	X(x86_platform_ipi)		\
	X(thermal_apic)

/* What the kernel thinks of the TSC, from worst to best. */
enum clock_trust {
	CLOCK_UNSTABLE,
	CLOCK_DOUBTED,	/* it does not take it to agree between CPUs */
	CLOCK_TRUSTED,
};

enum clock_trust clock_trust(void);
int clock_choose(u32 *clock, struct xtrace_reason *why);
u64 clock_hz(enum xtrace_clock clock);
unsigned int clock_mode(enum xtrace_clock clock);
bool is_plain_memory(unsigned long address);

/* The monotonic clock can call traceable code. */
static __always_inline u64 clock_read(enum xtrace_clock clock)
{
	switch (clock) {
	case XTRACE_CLOCK_TSC:
		return rdtsc();
	case XTRACE_CLOCK_TSCP:
		return rdtsc_ordered();
	default:
		return ktime_get_mono_fast_ns();
	}
}

#endif
