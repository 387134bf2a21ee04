// SPDX-License-Identifier: GPL-2.0
#include <linux/ftrace.h>

#include "arch/x86/internal.h"

static_assert(ARCH_JUMP_SIZE == JMP32_INSN_SIZE);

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

unsigned long xtrace_arch_entry_trampoline(void)
{
	return (unsigned long)(tracks_call_depth() ? xtrace_fentry_counted : xtrace_fentry);
}

static int __init add_dummies(void)
{
	return xtrace_arch_add_entry((unsigned long)xtrace_dummy_return, ID_DUMMY) ?:
	       xtrace_arch_add_entry((unsigned long)xtrace_dummy_tail, ID_DUMMY) ?:
	       xtrace_arch_add_entry((unsigned long)xtrace_dummy_leaves, ID_DUMMY) ?:
	       xtrace_arch_add_entry((unsigned long)xtrace_dummy_hooked, ID_DUMMY);
}

int __init xtrace_arch_init(void)
{
	int err;

	xtrace_x86_bind_functions();
	err = xtrace_x86_stubs_init();
	if (err)
		return err;
	err = xtrace_x86_directory_init();
	if (err)
		return err;
	err = add_dummies() ?: xtrace_x86_hooks_init();
	if (err)
		xtrace_x86_directory_exit();
	return err;
}

void xtrace_arch_exit(void)
{
	xtrace_x86_hooks_exit();
	xtrace_x86_directory_exit();
}
