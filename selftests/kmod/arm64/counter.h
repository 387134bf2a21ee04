/* SPDX-License-Identifier: GPL-2.0 */
#include <linux/module.h>
#include <asm/arch_timer.h>

static const struct arch_timer_erratum_workaround erratum = {
	.desc = "a test's erratum",
	.read_cntpct_el0 = arch_timer_read_cntpct_el0,
	.read_cntvct_el0 = arch_timer_read_cntvct_el0,
};

/* Until a reboot, as if a CPU with an erratum had come online. */
static inline void distrust_counter(void)
{
	__module_get(THIS_MODULE);
	per_cpu(timer_unstable_counter_workaround, 0) = &erratum;
}
