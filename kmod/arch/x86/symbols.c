// SPDX-License-Identifier: GPL-2.0
/* The kernel's symbols that this port uses, and those that it must leave alone. */
#include "arch/arch.h"
#include "arch/x86/symbols.h"

X86_FUNCTIONS(DEFINE_FUNCTION)
X86_SYMBOLS(DEFINE_SYMBOL)
X86_OPTIONAL_SYMBOLS(DEFINE_SYMBOL)

const struct private_symbol xtrace_arch_symbols[] __initconst = {
	X86_FUNCTIONS(REQUIRED_SYMBOL)
	X86_SYMBOLS(REQUIRED_SYMBOL)
	X86_OPTIONAL_SYMBOLS(OPTIONAL_SYMBOL)
	{}
};

/* A call of one of these would begin in one call's log, and end in another's. */
const char *const xtrace_arch_tracer_functions[] = {
	"arch_rethook_*",
	"rethook_trampoline_handler",
	NULL
};

/* The first returns as another task. The others run while a hook is taken down. */
const char *const xtrace_arch_unhookable_functions[] = {
	"__switch_to",
	"rcu_read_lock_*held*",
	"rcu_lockdep_current_cpu_online",
	"rethook_*",
	"__rethook_*",
	"kretprobe_*",
	"objpool_*",
	NULL
};

unsigned long xtrace_arch_fault_reporter(void)
{
	return kernel_address(page_fault_oops);
}

void __init xtrace_x86_bind_functions(void)
{
	X86_FUNCTIONS(BIND_FUNCTION)
}
