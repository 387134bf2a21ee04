// SPDX-License-Identifier: GPL-2.0
/*
 * The architected counter. It is trusted if the kernel itself reads the bare register, and it is
 * the same register here: on a host without VHE, the virtual count leaps while a guest runs.
 */
#include "internal.h"

bool xtrace_counter_is_physical __ro_after_init;

static bool kernel_reads(unsigned long function)
{
	return (unsigned long)arch_timer_read_counter == function;
}

/* The erratum for which some CPU's reads go through a workaround, or NULL. */
static const char *find_erratum(void)
{
#ifdef CONFIG_ARM_ARCH_TIMER_OOL_WORKAROUND
	const struct arch_timer_erratum_workaround *workaround;
	unsigned int cpu;

	for_each_possible_cpu(cpu) {
		workaround = READ_ONCE(per_cpu(timer_unstable_counter_workaround, cpu));
		if (workaround && (workaround->read_cntvct_el0 || workaround->read_cntpct_el0))
			return workaround->desc;
	}
#endif
	return NULL;
}

/* Where there is no timer, it has no rate. */
static bool kernel_reads_register(void)
{
	return xtrace_arch_counter_hz() && (kernel_reads(kernel_address(arch_counter_get_cntvct)) ||
					    kernel_reads(kernel_address(arch_counter_get_cntpct)));
}

int xtrace_arch_check_counter(enum xtrace_clock clock, struct xtrace_reason *why)
{
	const char *erratum = find_erratum();

	if (clock != XTRACE_CLOCK_COUNTER)
		return refuse(why, -EOPNOTSUPP, "ARM has no clock %u; use --clock counter", clock);
	if (erratum)
		return refuse(why, -EOPNOTSUPP, "the CPU lacks a stable-counter (%s); use --clock mono",
			      erratum);
	if (!kernel_reads_register())
		return refuse(why, -EOPNOTSUPP, "the CPU lacks an arch-timer; use --clock mono");
	return 0;
}

/* The architecture has all CPUs see one count. */
enum counter_trust xtrace_arch_counter_trust(void)
{
	return kernel_reads_register() && !find_erratum() ? COUNTER_TRUSTED : COUNTER_UNSTABLE;
}

/* Not cntfrq_el0, which some firmware leaves wrong. */
u64 xtrace_arch_counter_hz(void)
{
	return kernel_call(arch_timer_get_rate)();
}

unsigned int xtrace_arch_counter_mode(enum xtrace_clock clock)
{
	return MODE_COUNTER;
}

bool __init xtrace_counter_choose(void)
{
	xtrace_counter_is_physical = kernel_reads(kernel_address(arch_counter_get_cntpct));
	return xtrace_counter_is_physical;
}
