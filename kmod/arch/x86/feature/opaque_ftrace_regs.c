// SPDX-License-Identifier: GPL-2.0
/* From 6.13, struct ftrace_regs is opaque. xtrace takes it for a struct pt_regs. */
#include <linux/ftrace.h>

#ifdef HAVE_OPAQUE_FTRACE_REGS
#define SAVED struct __arch_ftrace_regs
#else
#define SAVED struct ftrace_regs
#endif

static_assert(offsetof(SAVED, regs) == 0 && sizeof(SAVED) == sizeof(struct pt_regs));
