// SPDX-License-Identifier: GPL-2.0
/* The TSC, and memory types. */
#include <linux/mm.h>
#include <asm/tsc.h>

#include "arch/x86/internal.h"

#define DESCRIBE_FEATURE(feature, name, clocks, remedy) \
	{ X86_FEATURE_##feature, clocks, name, remedy },

static const struct feature {
	u16 bit;
	u16 clocks;
	const char *name, *remedy;
} features[] = { CPU_FEATURES(DESCRIBE_FEATURE) };

int xtrace_arch_check_counter(enum xtrace_clock clock, struct xtrace_reason *why)
{
	const struct feature *feature;

	for (feature = features; feature < features + ARRAY_SIZE(features); feature++)
		if ((feature->clocks & BIT(clock)) && !boot_cpu_has(feature->bit))
			return refuse(why, -EOPNOTSUPP, "the CPU lacks %s; %s", feature->name,
				      feature->remedy);

	/* Many hypervisors hide constant_tsc though their TSC is sound, so it is not required. */
	if (check_tsc_unstable() || !tsc_khz)
		return refuse(why, -EOPNOTSUPP,
			      "the kernel has marked the tsc unstable; use --clock mono");
	return 0;
}

/* Both are tested: under a paravirtual scheduler clock, neither implies the other. */
enum counter_trust xtrace_arch_counter_trust(void)
{
	if (check_tsc_unstable())
		return COUNTER_UNSTABLE;
	return kernel_call(sched_clock_stable)() ? COUNTER_TRUSTED : COUNTER_UNSYNCHRONIZED;
}

u64 xtrace_arch_counter_hz(void)
{
	return tsc_khz * 1000ULL;
}

unsigned int xtrace_arch_counter_mode(enum xtrace_clock clock)
{
	return clock == XTRACE_CLOCK_TSC ? MODE_COUNTER : MODE_ORDERED;
}

/* RAM is mapped write-back, and devices are not. */
bool xtrace_arch_is_ram(unsigned long address)
{
	unsigned int level;
	pte_t *pte = lookup_address(address, &level);

	return pte && pte_present(*pte) && !(pte_flags(*pte) & (_PAGE_PCD | _PAGE_PWT));
}
