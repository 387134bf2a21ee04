/* SPDX-License-Identifier: GPL-2.0 */
/* The unexported symbols that only this port needs. */
#ifndef XTRACE_ARCH_X86_SYMBOLS_H
#define XTRACE_ARCH_X86_SYMBOLS_H

#include <linux/rethook.h>
#include <linux/sched/clock.h>

#include "arch/x86/compat.h"
#include "compat/symbols.h"

#define X86_FUNCTIONS(X)	\
	X(insn_decode)		\
	X(text_poke_queue)	\
	X(text_poke_finish)	\
	X(rethook_alloc)	\
	X(rethook_free)		\
	X(rethook_try_get)	\
	X(rethook_hook)		\
	X(sched_clock_stable)	\
	RETHOOK_NODE_FUNCTIONS(X)

#define X86_SYMBOLS(X)			\
	X(arch_prepare_kprobe)		\
	X(arch_remove_kprobe)		\
	X(__start_static_call_sites)	\
	X(__stop_static_call_sites)

/* Whether these exist depends on the configuration. */
#define X86_OPTIONAL_SYMBOLS(X)			\
	X(page_fault_oops)			\
	X(x86_return_thunk)			\
	X(__x86_return_thunk)			\
	X(__x86_indirect_thunk_array)		\
	X(__x86_indirect_jump_thunk_array)	\
	X(__start_orc_unwind)			\
	X(__start_orc_unwind_ip)		\
	X(__stop_orc_unwind_ip)

X86_FUNCTIONS(DECLARE_FUNCTION)
X86_SYMBOLS(DECLARE_SYMBOL)
X86_OPTIONAL_SYMBOLS(DECLARE_SYMBOL)

void xtrace_x86_bind_functions(void);

#endif
