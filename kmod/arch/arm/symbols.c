// SPDX-License-Identifier: GPL-2.0
/* The kernel's symbols that this port uses, and those that it must leave alone. */
#include "arch/arch.h"
#include "arch/arm/symbols.h"

ARM_FUNCTIONS(DEFINE_FUNCTION)
ARM_SYMBOLS(DEFINE_SYMBOL)
ARM_OPTIONAL_SYMBOLS(DEFINE_SYMBOL)

const struct private_symbol xtrace_arch_symbols[] __initconst = {
	ARM_FUNCTIONS(REQUIRED_SYMBOL)
	ARM_SYMBOLS(REQUIRED_SYMBOL)
	ARM_OPTIONAL_SYMBOLS(OPTIONAL_SYMBOL)
	{}
};

const char *const xtrace_arch_tracer_functions[] = {
	/* A task gets its mappings of a module and of vmalloc's memory by faults, in a trampoline too. */
	"do_DataAbort",
	"do_PrefetchAbort",
	/* These run before a user's abort has been read, which such a fault would overwrite. */
	"user_exit_callable",
	"ct_user_exit",
	/* These run before a CPU that comes online has its per-CPU offset. */
	"secondary_start_kernel",
	"secondary_biglittle_init",
	"lookup_processor",
	"enter_lazy_tlb",
	"__check_vmalloc_seq",
	/* These run with the cache off, or with page tables that lack all modules. */
	"*_cache_disable*",
	"exynos_cpu_power_down",
	"imx_set_cpu_arg",
	"scu_power_mode",
	"setup_mm_for_reboot",
	"__soft_restart",
	"mcpm_cpu_power_down",
	"__mcpm_*",
	/* The way from a hook to its handler. */
	"__kretprobe_*",
	"arch_kretprobe_fixup_return",
	"kprobe_busy_*",
	"recycle_rp_inst",
	NULL
};

/* These run while a hook is taken down. */
const char *const xtrace_arch_unhookable_functions[] = {
	"preempt_count_*",
	"rcu_read_lock_*held*",
	"rcu_lockdep_current_cpu_online",
	"objpool_*",
	NULL
};

unsigned long xtrace_arch_fault_reporter(void)
{
	return kernel_address(die_kernel_fault);
}

void __init xtrace_arm_bind_functions(void)
{
	ARM_FUNCTIONS(BIND_FUNCTION)
}
