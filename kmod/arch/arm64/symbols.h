/* SPDX-License-Identifier: GPL-2.0 */
/* The unexported symbols that only this port needs. */
#ifndef XTRACE_ARCH_ARM64_SYMBOLS_H
#define XTRACE_ARCH_ARM64_SYMBOLS_H

#include <linux/mm.h>
#include <linux/set_memory.h>
#include <linux/vmalloc.h>
#include <clocksource/arm_arch_timer.h>

#include "compat/symbols.h"

#ifdef HAVE_TEXT_PATCHING_H
#include <asm/text-patching.h>
#else
#include <asm/patching.h>
#endif

#define ARM64_FUNCTIONS(X)			\
	X(aarch64_insn_patch_text_nosync)	\
	X(arch_timer_get_rate)			\
	X(ftrace_location_range)		\
	X(set_memory_ro)			\
	X(set_memory_x)				\
	X(__vmalloc_node_range_noprof)

#define ARM64_SYMBOLS(X)		\
	X(__kretprobe_trampoline)	\
	X(kallsyms_lookup_size_offset)	\
	X(unregister_kprobes)

/* Whether these exist depends on the configuration, or on what the compiler has inlined. */
#define ARM64_OPTIONAL_SYMBOLS(X)	\
	X(arch_counter_get_cntpct)	\
	X(arch_counter_get_cntvct)	\
	X(die_kernel_fault)		\
	X(__hyp_text_start)		\
	X(__hyp_text_end)		\
	X(__hyp_idmap_text_start)	\
	X(__hyp_idmap_text_end)		\
	X(__idmap_text_start)		\
	X(__idmap_text_end)

ARM64_FUNCTIONS(DECLARE_FUNCTION)
ARM64_SYMBOLS(DECLARE_SYMBOL)
ARM64_OPTIONAL_SYMBOLS(DECLARE_SYMBOL)

void xtrace_arm64_bind_functions(void);

#endif
