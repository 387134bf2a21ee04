// SPDX-License-Identifier: GPL-2.0
#include <linux/ftrace.h>

#include "arch/x86/internal.h"
#include "base/locks.h"

static_assert(ARCH_JUMP_SIZE == JMP32_INSN_SIZE);
static_assert(ENTRY_KEY == MCOUNT_INSN_SIZE);
static_assert(__START_KERNEL_map == -(unsigned long)DIRECTORY_SIZE * SZ_64K);

/* The slow path builds a struct pt_regs at the offsets of <asm/ptrace-abi.h>. */
#define ASSERT_SAVED_AT(member, slot) \
	static_assert(offsetof(struct pt_regs, member) == (slot) * sizeof(long))
ASSERT_SAVED_AT(r9, 8);
ASSERT_SAVED_AT(r8, 9);
ASSERT_SAVED_AT(ax, 10);
ASSERT_SAVED_AT(cx, 11);
ASSERT_SAVED_AT(dx, 12);
ASSERT_SAVED_AT(si, 13);
ASSERT_SAVED_AT(di, 14);
ASSERT_SAVED_AT(sp, 19);
static_assert(sizeof(struct pt_regs) == 21 * sizeof(long));

void xtrace_arch_prepare_entries(struct ftrace_ops *ops, unsigned int group)
{
	ops->trampoline = (unsigned long)(tracks_call_depth() ? xtrace_fentry_counted :
								xtrace_fentry);
}

unsigned long xtrace_arch_dummy_entry(void (*dummy)(void))
{
	return (unsigned long)dummy;
}

int __init xtrace_arch_init(void)
{
	int err;

	xtrace_x86_bind_functions();
	mutex_lock(&xtrace_mutex);
	err = xtrace_stubs_add_pool(xtrace_stubs, STUB_POOL_SIZE);
	xtrace_stubs_close();
	mutex_unlock(&xtrace_mutex);
	return err;
}

void xtrace_arch_exit(void)
{
	xtrace_stubs_remove_pool();
}
