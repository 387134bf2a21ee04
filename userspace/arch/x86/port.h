/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ARCH_X86_PORT_H
#define XTRACE_ARCH_X86_PORT_H

#define ARCH_CLOCK_CHOICES "counter tsc tscp mono"
#define ARCH_CLOCK_HELP "counter or tsc, tscp (waits for earlier instructions) or mono"
#define ARCH_CLOCK_NAMES "counter, tsc, tscp or mono"

#endif
