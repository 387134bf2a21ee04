/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ARCH_ARM_PORT_H
#define XTRACE_ARCH_ARM_PORT_H

#define ARCH_CLOCK_CHOICES "counter mono"
#define ARCH_CLOCK_HELP "counter (the CPU's own) or mono"
#define ARCH_CLOCK_NAMES "counter or mono"

#endif
