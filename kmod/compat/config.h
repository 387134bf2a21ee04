/* SPDX-License-Identifier: GPL-2.0 */
/* The configuration that xtrace needs, and the features that this kernel has. */
#ifndef XTRACE_COMPAT_CONFIG_H
#define XTRACE_COMPAT_CONFIG_H

#if !defined(CONFIG_FUNCTION_TRACER) || !defined(CONFIG_DYNAMIC_FTRACE)
#error "xtrace needs a kernel with CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE"
#endif
#ifndef CONFIG_SMP
#error "xtrace needs a kernel with CONFIG_SMP"
#endif
#ifndef CONFIG_KPROBES
#error "xtrace needs a kernel with CONFIG_KPROBES"
#endif
#ifndef CONFIG_GLOB
#error "xtrace needs a kernel with CONFIG_GLOB"
#endif

/* HAVE_NAME for each test in a feature/ folder that compiles with it. Kbuild writes this. */
#include <features.found>

#endif
