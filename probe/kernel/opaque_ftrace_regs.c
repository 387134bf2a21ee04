// SPDX-License-Identifier: GPL-2.0
/* From 6.13, struct ftrace_regs is opaque. xtrace takes it for a struct pt_regs. */
#include <linux/ftrace.h>

#ifdef HAVE_OPAQUE_FTRACE_REGS
typedef struct __arch_ftrace_regs saved;
#else
typedef struct ftrace_regs saved;
#endif

static_assert(offsetof(saved, regs) == 0 && sizeof(saved) == sizeof(struct pt_regs));
