/* SPDX-License-Identifier: GPL-2.0 */
/* The constants and types that arch/arch.h asks for. */
#ifndef XTRACE_ARCH_ARM_PORT_H
#define XTRACE_ARCH_ARM_PORT_H

#if __LINUX_ARM_ARCH__ < 7 || defined(CONFIG_CPU_V7M)
#error "xtrace needs a kernel that is built only for ARMv7-A or later"
#endif
#ifdef CONFIG_THUMB2_KERNEL
#error "xtrace does not support CONFIG_THUMB2_KERNEL: it reads and writes only ARM instructions"
#endif
#ifdef CONFIG_CPU_BIG_ENDIAN
#error "xtrace needs a little-endian kernel"
#endif
#ifndef CONFIG_UNWINDER_ARM
#error "xtrace needs CONFIG_UNWINDER_ARM: it does not know the prologues that have frame pointers"
#endif
#if !defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS) || !defined(CONFIG_EXECMEM)
#error "xtrace needs Linux 6.10 or later on ARM, with CONFIG_DYNAMIC_FTRACE_WITH_REGS"
#endif
#if !defined(CONFIG_KRETPROBES) || !defined(CONFIG_OPTPROBES) || !defined(CONFIG_ARM_ARCH_TIMER)
#error "xtrace needs CONFIG_KRETPROBES, CONFIG_OPTPROBES and CONFIG_ARM_ARCH_TIMER on ARM"
#endif
#if defined(CONFIG_CFI_CLANG) || defined(CONFIG_CFI)
#error "xtrace does not support CONFIG_CFI_CLANG"
#endif

#include <linux/types.h>

#include "arch/arm/shared.h"
#include "arch/arm/trampoline.h"

#define ARCH_JUMP_SIZE		4
#define ARCH_FIXED_WIDTH	true
#define ARCH_CODE_TRAILS	true
#define ARCH_KNOWS_FRAMES	true
#define ARCH_SLEDS_END_FRAMES	false
#define ARCH_DEFAULT_COUNTER	XTRACE_CLOCK_COUNTER
#define ARCH_FTRACE_FLAGS	FTRACE_OPS_FL_SAVE_REGS
#define ARCH_TRAPS		0xe7fddef0	/* undefined, as in the kernel's own padding */

/* trampoline.S pushes this. */
struct arch_regs {
	unsigned long sp;	/* as it was at the function's first instruction */
	unsigned long *words;	/* the saved r0 to r3; at a return, r0 and r1 */
	u32 callee;		/* at a tail jump, its id */
	unsigned long pc;	/* behind the call of the trampoline */
	unsigned long fp;
	unsigned long *lr;	/* the saved link register */
};

struct arch_site {
	u32 original;
	s32 stub;	/* its distance from the site */
};

struct arch_hook {};

#endif
