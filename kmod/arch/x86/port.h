/* SPDX-License-Identifier: GPL-2.0 */
/* The constants and types that arch/arch.h asks for. */
#ifndef XTRACE_ARCH_X86_PORT_H
#define XTRACE_ARCH_X86_PORT_H

#if !defined(CONFIG_X86_64) || !defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS)
#error "xtrace needs a 64-bit kernel on x86, with CONFIG_DYNAMIC_FTRACE_WITH_ARGS"
#endif
#ifndef CONFIG_RETHOOK
#error "xtrace needs a kernel with CONFIG_KPROBES and CONFIG_RETHOOK"
#endif
#ifndef CONFIG_KALLSYMS_ALL
#error "xtrace needs a kernel with CONFIG_KALLSYMS_ALL"
#endif
#if defined(CONFIG_CFI_CLANG) || defined(CONFIG_CFI)
#error "xtrace does not support CONFIG_CFI_CLANG: FineIBT needs a register that its stubs use"
#endif

#include <linux/rethook.h>
#include <asm/ibt.h>

#include "arch/x86/shared.h"

#define ARCH_MAX_ENTRY_OFFSET	ENDBR_INSN_SIZE
#define ARCH_JUMP_SIZE		5
#define ARCH_KNOWS_FRAMES	IS_ENABLED(CONFIG_UNWINDER_ORC)
#define ARCH_DEFAULT_COUNTER	XTRACE_CLOCK_TSC
#define ARCH_TRAPS		0xcccccccc	/* int3 */

/* Only arguments, results and the stack pointer are valid. */
struct arch_regs {
	struct pt_regs saved;
};

#define SITE_MAX_SIZE 6	/* a conditional jump */

struct arch_site {
	u8 original[SITE_MAX_SIZE];
	u32 stub;	/* its offset in the pool */
} __packed;

struct arch_hook {
	struct rethook_node node;
};

#endif
