// SPDX-License-Identifier: GPL-2.0
/*
 * Registers and unregisters an ftrace_ops without waiting for a grace period.
 *
 * Once ftrace has shut itself down after an error, it undoes nothing, and goes on calling what
 * is registered. The module must then never be unloaded.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>

#include "arch/arch.h"
#include "base/locks.h"
#include "sled/ftrace.h"

static bool held_by_ftrace;

/*
 * ftrace allocates no trampoline for an ops that has one. Freeing it would take a grace period.
 * A port that has flags needs another of the kernel's, and its ftrace allocates none.
 */
int xtrace_ftrace_register(struct ftrace_ops *ops)
{
	ops->flags |= ARCH_FTRACE_FLAGS;
	if (!ops->trampoline && !ARCH_FTRACE_FLAGS)
		ops->trampoline = kernel_address(ftrace_caller);
	return register_ftrace_function(ops);
}

/*
 * Returns false if ftrace may go on calling @ops. Else calls that are under way may still
 * use it and its filter, until the next Tasks RCU grace period.
 *
 * For an ops in a module, ftrace would wait for those itself, under ftrace_lock, which every
 * modprobe needs. It does not wait for one that it takes to be static.
 */
bool xtrace_ftrace_unregister(struct ftrace_ops *ops)
{
	int err;

	lockdep_assert_held(&xtrace_mutex);
	mutex_lock(kernel_object(ftrace_lock));
	ops->flags &= ~FTRACE_OPS_FL_DYNAMIC;
	mutex_unlock(kernel_object(ftrace_lock));
	err = unregister_ftrace_function(ops);

	if (err && !held_by_ftrace) {
		pr_err("ftrace cannot let go (%pe), so the module must stay until a reboot\n",
		       ERR_PTR(err));
		held_by_ftrace = true;
		__module_get(THIS_MODULE);
	}
	return !err;
}

bool xtrace_ftrace_is_stuck(void)
{
	return held_by_ftrace;
}
