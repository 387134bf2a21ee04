// SPDX-License-Identifier: GPL-2.0
#include <linux/mm.h>
#include <asm/tsc.h>
#include <probe/cpu_features.h>

#include "compat/kernel.h"
#include "arch/x86/cpu.h"
#include "arch/x86/lanes.h"

#define DESCRIBE_FEATURE(feature, name, clocks, remedy) \
	{ X86_FEATURE_##feature, clocks, name, remedy },

static const struct feature {
	u16 bit;
	u16 clocks;
	const char *name, *remedy;
} features[] = { XTRACE_CPU_FEATURES(DESCRIBE_FEATURE) };

static int check_clock(enum xtrace_clock clock, struct xtrace_reason *why)
{
	const struct feature *feature;

	for (feature = features; feature < features + ARRAY_SIZE(features); feature++)
		if ((feature->clocks & BIT(clock)) && !boot_cpu_has(feature->bit))
			return refuse(why, -EOPNOTSUPP, "the CPU lacks %s; %s", feature->name,
				      feature->remedy);

	/* CPU flags say little here: many hypervisors hide constant_tsc from a sound TSC. */
	if ((XTRACE_TSC_CLOCKS & BIT(clock)) && (check_tsc_unstable() || !tsc_khz))
		return refuse(why, -EOPNOTSUPP,
			      "the kernel has marked the tsc unstable; use --clock mono");
	return 0;
}

/* Under a paravirtual scheduler clock, neither of the kernel's two verdicts implies the other. */
enum clock_trust clock_trust(void)
{
	if (check_tsc_unstable())
		return CLOCK_UNSTABLE;
	return kernel_call(sched_clock_stable)() ? CLOCK_TRUSTED : CLOCK_DOUBTED;
}

/* Checks that this machine has @clock, or replaces XTRACE_CLOCK_DEFAULT by one that it has. */
int clock_choose(u32 *clock, struct xtrace_reason *why)
{
	struct xtrace_reason ignored;

	if (*clock > XTRACE_CLOCK_MONO)
		return refuse(why, -EINVAL, "there is no clock %u", *clock);
	if (*clock != XTRACE_CLOCK_DEFAULT)
		return check_clock(*clock, why);

	*clock = XTRACE_CLOCK_MONO;
	if (clock_trust() == CLOCK_TRUSTED && !check_clock(XTRACE_CLOCK_TSC, &ignored))
		*clock = XTRACE_CLOCK_TSC;
	return 0;
}

u64 clock_hz(enum xtrace_clock clock)
{
	return clock == XTRACE_CLOCK_MONO ? NSEC_PER_SEC : tsc_khz * 1000ULL;
}

/* The fastest mode in which a lane can read @clock. */
unsigned int clock_mode(enum xtrace_clock clock)
{
	switch (clock) {
	case XTRACE_CLOCK_TSC:
		return MODE_TSC;
	case XTRACE_CLOCK_TSCP:
		return MODE_TSCP;
	default:
		return MODE_SLOW;
	}
}

/* Whether a kernel address is mapped write-back. To read a device's registers is to act on it. */
bool is_plain_memory(unsigned long address)
{
	unsigned int level;
	pte_t *pte = lookup_address(address, &level);

	return pte && pte_present(*pte) && !(pte_flags(*pte) & (_PAGE_PCD | _PAGE_PWT));
}
