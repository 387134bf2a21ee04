/* SPDX-License-Identifier: GPL-2.0 */
/* What the module and userspace/arch/x86 must agree on. */
#ifndef XTRACE_ARCH_X86_SHARED_H
#define XTRACE_ARCH_X86_SHARED_H

#include <xtrace/device.h>
#include <xtrace/netlink.h>

#define ARCH_ARGUMENT_REGISTERS	XTRACE_REGISTER_WORDS
#define ARCH_RESULT_REGISTERS	2
#define ARCH_XRAY_SLED_SIZE	11

/* A vector has no tracepoints if it is configured out. */
#define ARCH_VECTORS(X)			\
	X(local_timer)			\
	X(reschedule)			\
	X(call_function)		\
	X(call_function_single)		\
	X(irq_work)			\
	X(x86_platform_ipi)		\
	X(thermal_apic)			\
	X(threshold_apic)		\
	X(deferred_error_apic)		\
	X(error_apic)			\
	X(spurious_apic)

#define TSC_CLOCKS (1U << XTRACE_CLOCK_TSC | 1U << XTRACE_CLOCK_TSCP)

/*
 * X(X86_FEATURE_ suffix, name in /proc/cpuinfo, the clocks that need it, remedy)
 *
 * Features go by the kernel's names, never by CPUID bits, so that they follow what the kernel
 * has decided, clearcpuid= and errata included.
 */
#define CPU_FEATURES(X)					\
	X(TSC, "tsc", TSC_CLOCKS, "use --clock mono")	\
	X(RDTSCP, "rdtscp", 1U << XTRACE_CLOCK_TSCP, "use --clock tsc or --clock mono")

#endif
