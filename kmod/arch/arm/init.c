// SPDX-License-Identifier: GPL-2.0
#include <linux/ftrace.h>

#include "arch/arm/internal.h"
#include "base/locks.h"

/* The two counts differ in this bit of an mrrc. */
#define VIRTUAL_COUNT BIT(4)

static_assert(ARCH_JUMP_SIZE == INSN_SIZE && MCOUNT_INSN_SIZE == INSN_SIZE);
static_assert(sizeof(struct arch_regs) == 6 * sizeof(long));

static unsigned long entry_trampoline __ro_after_init;
static struct ftrace_ops *entry_ops;

static bool reaches(unsigned long start, unsigned long end, unsigned long target)
{
	return within_branch(start, target) && within_branch(end, target);
}

/* Such a function may return with the cache off, and out of coherency. */
static bool writes_system_control(unsigned long start, unsigned long end)
{
	if (start < kernel_address(_stext) || end > kernel_address(_etext))
		return false;
	while (start < end && !insn_is(insn_at(start), WRITE_SCTLR))
		start += INSN_SIZE;
	return start < end;
}

/*
 * ftrace must be able to change a site between our trampoline and its own, by a plain bl. It
 * shuts itself down if it cannot. A module lies that far away once the module area is full.
 */
const char *xtrace_arm_refusal(unsigned long start, unsigned long end)
{
	if (overlaps_text(idmap, start, end))
		return "idmap";
	if (writes_system_control(start, end))
		return "tracer";
	if (!reaches(start, end, entry_trampoline) ||
	    !reaches(start - PAGE_SIZE, end, kernel_address(ftrace_caller)))
		return "out-of-range";
	return NULL;
}

void xtrace_arch_prepare_entries(struct ftrace_ops *ops, unsigned int group)
{
	ops->trampoline = entry_trampoline;
	entry_ops = ops;
}

unsigned long xtrace_arch_dummy_entry(void (*dummy)(void))
{
	return (unsigned long)dummy + INSN_SIZE;
}

static void __init choose_entry_trampoline(void)
{
	entry_trampoline = (unsigned long)xtrace_fentry;
	if (reaches(MODULES_VADDR, kernel_address(_etext), entry_trampoline))
		return;
	mutex_lock(&xtrace_mutex);
	entry_trampoline = xtrace_arm_create_veneer() ?: entry_trampoline;
	xtrace_stubs_close();
	mutex_unlock(&xtrace_mutex);
}

/* No CPU has run the trampolines yet. */
static void __init read_physical_count(void)
{
	u32 *const *read;

	for (read = xtrace_counter_reads; *read; read++)
		xtrace_arch_write_insn(*read, **read & ~VIRTUAL_COUNT);
}

int __init xtrace_arch_init(void)
{
	int err;

	xtrace_arm_bind_functions();
	err = xtrace_arm_find_locks(&entry_ops);
	if (err)
		return err;
	if (xtrace_counter_choose())
		read_physical_count();
	choose_entry_trampoline();
	/* P3: no CPU keeps what it has fetched of the code above. */
	kick_all_cpus_sync();
	return 0;
}

void xtrace_arch_exit(void)
{
	xtrace_islands_free();
}
