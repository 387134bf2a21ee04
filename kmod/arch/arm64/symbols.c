// SPDX-License-Identifier: GPL-2.0
/* The kernel's symbols that this port uses, and those that it must leave alone. */
#include "arch/arch.h"
#include "arch/arm64/symbols.h"

ARM64_FUNCTIONS(DEFINE_FUNCTION)
ARM64_SYMBOLS(DEFINE_SYMBOL)
ARM64_OPTIONAL_SYMBOLS(DEFINE_SYMBOL)

const struct private_symbol xtrace_arch_symbols[] __initconst = {
	ARM64_FUNCTIONS(REQUIRED_SYMBOL)
	ARM64_SYMBOLS(REQUIRED_SYMBOL)
	ARM64_OPTIONAL_SYMBOLS(OPTIONAL_SYMBOL)
	{}
};

/* It runs in the hypervisor, or at another address. */
const char *xtrace_arm64_refusal(unsigned long start, unsigned long end)
{
	if (overlaps_text(hyp, start, end) || overlaps_text(hyp_idmap, start, end))
		return "hypervisor";
	return overlaps_text(idmap, start, end) ? "idmap" : NULL;
}

/* A call of one of these would begin in one call's log, and end in another's. */
const char *const xtrace_arch_tracer_functions[] = {
	"__switch_to",
	/* The way from a hook's breakpoint to its handler. */
	"debug_exception_e*",
	"do_debug_exception",
	"do_el1_brk64",
	"brk_handler",
	"call_*break_hook",
	"__kretprobe_*",
	"arch_kretprobe_fixup_return",
	"recycle_rp_inst",
	NULL
};

/* arch_can_hook() covers all that runs while a hook is taken down. */
const char *const xtrace_arch_unhookable_functions[] = {
	NULL
};

unsigned long xtrace_arch_fault_reporter(void)
{
	return kernel_address(die_kernel_fault);
}

void __init xtrace_arm64_bind_functions(void)
{
	ARM64_FUNCTIONS(BIND_FUNCTION)
}
