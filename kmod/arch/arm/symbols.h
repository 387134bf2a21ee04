/* SPDX-License-Identifier: GPL-2.0 */
/* The unexported symbols that only this port needs. */
#ifndef XTRACE_ARCH_ARM_SYMBOLS_H
#define XTRACE_ARCH_ARM_SYMBOLS_H

#include <linux/memblock.h>
#include <linux/set_memory.h>
#include <linux/vmalloc.h>
#include <asm/patch.h>
#include <asm/unwind.h>
#include <clocksource/arm_arch_timer.h>

#include "compat/symbols.h"

#define ARM_FUNCTIONS(X)			\
	X(arch_timer_get_rate)			\
	X(ftrace_release_mod)			\
	X(memblock_is_map_memory)		\
	X(module_kallsyms_on_each_symbol)	\
	X(set_memory_ro)			\
	X(set_memory_x)				\
	X(unwind_table_add)			\
	X(unwind_table_del)			\
	X(__patch_text_real)			\
	X(__vmalloc_node_range_noprof)

#define ARM_SYMBOLS(X)				\
	X(arch_prepare_optimized_kprobe)	\
	X(unregister_kprobes)			\
	X(__idmap_text_start)			\
	X(__idmap_text_end)			\
	X(__kretprobe_trampoline)

/* Whether these exist depends on what the compiler has inlined. */
#define ARM_OPTIONAL_SYMBOLS(X)		\
	X(arch_counter_get_cntpct)	\
	X(arch_counter_get_cntvct)	\
	X(die_kernel_fault)

ARM_FUNCTIONS(DECLARE_FUNCTION)
ARM_SYMBOLS(DECLARE_SYMBOL)
ARM_OPTIONAL_SYMBOLS(DECLARE_SYMBOL)

void xtrace_arm_bind_functions(void);

#endif
