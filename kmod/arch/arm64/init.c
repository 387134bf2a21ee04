// SPDX-License-Identifier: GPL-2.0
#include <linux/ftrace.h>

#include "arch/arm64/internal.h"
#include "base/locks.h"

static_assert(ARCH_JUMP_SIZE == AARCH64_INSN_SIZE && MCOUNT_INSN_SIZE == AARCH64_INSN_SIZE);

/* Both cntvct_el0 and cntvctss_el0 differ from their physical twins in these bits of an mrs. */
#define VIRTUAL_TO_PHYSICAL (SYS_CNTVCTSS_EL0 ^ SYS_CNTPCTSS_EL0)
static_assert((sys_reg(3, 3, 14, 0, 2) ^ SYS_CNTPCT_EL0) == VIRTUAL_TO_PHYSICAL);

static unsigned long core_veneer __ro_after_init;

/*
 * The core's sites call a veneer. Modules are allocated side by side, so theirs call the
 * trampoline. Where that is out of range, ftrace_caller() branches on to @direct_call.
 */
void xtrace_arch_prepare_entries(struct ftrace_ops *ops, unsigned int group)
{
	ops->trampoline = group ? (unsigned long)xtrace_fentry : core_veneer;
#ifdef CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS
	ops->direct_call = (unsigned long)xtrace_fentry;
#endif
}

unsigned long xtrace_arch_dummy_entry(void (*dummy)(void))
{
	return (unsigned long)dummy + ARCH_MAX_ENTRY_OFFSET;
}

/* No CPU has run the trampolines yet. */
static int __init read_physical_count(void)
{
	u32 *const *read;
	int err = 0;

	for (read = xtrace_counter_reads; *read && !err; read++)
		err = kernel_call(aarch64_insn_patch_text_nosync)(*read,
								  **read ^ VIRTUAL_TO_PHYSICAL);
	return err;
}

int __init xtrace_arch_init(void)
{
	int err;

	xtrace_arm64_bind_functions();
	err = xtrace_counter_choose() ? read_physical_count() : 0;
	if (err)
		return err;

	mutex_lock(&xtrace_mutex);
	core_veneer = xtrace_arm64_create_veneer();
	xtrace_stubs_close();
	mutex_unlock(&xtrace_mutex);
	if (!core_veneer)
		return -ENOMEM;

	/* P3: ftrace will lead CPUs to the code above without stopping them. */
	kick_all_cpus_sync();
	return 0;
}

void xtrace_arch_exit(void)
{
	xtrace_islands_free();
}
