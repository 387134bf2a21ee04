/* SPDX-License-Identifier: GPL-2.0 */
/* The constants and types that arch/arch.h asks for. */
#ifndef XTRACE_ARCH_ARM64_PORT_H
#define XTRACE_ARCH_ARM64_PORT_H

#ifdef CONFIG_CPU_BIG_ENDIAN
#error "xtrace needs a little-endian kernel"
#endif
#if !defined(CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS) || !defined(CONFIG_EXECMEM)
#error "xtrace needs Linux 6.10 or later on arm64, with CONFIG_DYNAMIC_FTRACE_WITH_CALL_OPS"
#endif
#if !defined(CONFIG_KRETPROBES) || defined(CONFIG_KRETPROBE_ON_RETHOOK)
#error "xtrace needs a kernel with CONFIG_KRETPROBES on arm64, and does not know its rethook"
#endif
#ifndef CONFIG_KALLSYMS_ALL
#error "xtrace needs a kernel with CONFIG_KALLSYMS_ALL"
#endif
#if defined(CONFIG_CFI_CLANG) || defined(CONFIG_CFI)
#error "xtrace does not support CONFIG_CFI_CLANG"
#endif

#include <linux/types.h>

#include "arch/arm64/shared.h"

#define ARCH_JUMP_SIZE		4
#define ARCH_FIXED_WIDTH	true
#define ARCH_CODE_TRAILS	true
#define ARCH_KNOWS_FRAMES	false
#define ARCH_DEFAULT_COUNTER	XTRACE_CLOCK_COUNTER
#define ARCH_TRAPS		0xd4202000	/* brk #0x100, as in the kernel's own padding */

#define ARCH_ENTRY_GROUPS	2
#define arch_entry_group(mod)	(!!(mod))

/* Laid out as struct ftrace_regs, which trampoline.S asserts. */
struct arch_regs {
	unsigned long words[9];		/* x0 to x8 */
	unsigned long callee;		/* at a tail jump, its id */
	unsigned long fp, lr, sp, pc;
};

struct arch_site {
	u32 original;
	s32 stub;	/* its distance from the site */
};

struct arch_hook {};

#endif
