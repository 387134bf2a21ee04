// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe on a patched site keeps a copy of our jump, runs it, and puts it back
 * when it goes. The stub must outlive that, and by the time rmmod reaches our exit
 * function it is too late to refuse. So the module pins itself when such a kprobe
 * is made, and looks again whenever one is removed.
 *
 * ftrace holds the module for good once it has shut itself down after an error: from
 * then on it undoes nothing, and goes on calling what is registered.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/workqueue.h>

#include "compat/kernel.h"
#include "sled/catalog.h"
#include "sled/patch.h"
#include "sled/pin.h"

static atomic_t pinned;
static bool watching, held_by_ftrace;

void pin_module(void)
{
	if (!atomic_xchg(&pinned, 1) && !try_module_get(THIS_MODULE))
		atomic_set(&pinned, 0);
}

/* With a trampoline named, ftrace allocates none, which only a grace period could free. */
int pin_register(struct ftrace_ops *ops)
{
	if (!ops->trampoline)
		ops->trampoline = kernel_address(ftrace_caller);
	return register_ftrace_function(ops);
}

/*
 * Returns false if ftrace may go on calling @ops. Else calls that are under way may still
 * use it and its filter, until stubs_quiesce().
 *
 * For an ops in a module, ftrace would wait for those itself, under ftrace_lock, which every
 * modprobe needs. It does not wait for one that it takes to be static.
 */
bool pin_unregister(struct ftrace_ops *ops)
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

bool pin_is_permanent(void)
{
	return held_by_ftrace;
}

static void review(struct work_struct *work)
{
	mutex_lock(&xtrace_mutex);
	patch_remove();

	/* A kprobe is made under this mutex, so none is between pinning us and being found. */
	mutex_lock(kernel_object(kprobe_mutex));
	if (!patch_is_held() && atomic_xchg(&pinned, 0))
		module_put(THIS_MODULE);
	mutex_unlock(kernel_object(kprobe_mutex));
	mutex_unlock(&xtrace_mutex);
}

static DECLARE_WORK(review_work, review);

static void kprobe_changes(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *regs)
{
	struct kprobe *probe = (void *)regs_get_kernel_argument(ftrace_argument_regs(regs), 0);

	if (kprobe_meets_a_site((unsigned long)probe->addr))
		pin_module();
	/* Also for one that is being made, which may yet fail. */
	if (atomic_read(&pinned))
		schedule_work(&review_work);
}

/*
 * Being permanent, it also keeps the ftrace_enabled sysctl from silencing our entries. The RCU
 * flag keeps it behind the list function, which tests its filter, even as the only ops left.
 */
static struct ftrace_ops watcher = {
	.func = kprobe_changes,
	.flags = FTRACE_OPS_FL_PERMANENT | FTRACE_OPS_FL_RCU,
};

/* Before anything is patched. */
int pin_watch(void)
{
	unsigned long sites[] = {
		kernel_address(arch_prepare_kprobe),
		kernel_address(arch_remove_kprobe),
	};
	int err;

	if (watching)
		return 0;
	err = ftrace_set_filter_ips(&watcher, sites, ARRAY_SIZE(sites), 0, 1) ?:
	      pin_register(&watcher);
	watching = !err;
	return err;
}

/* Once nothing is patched. */
void pin_unwatch(void)
{
	if (!watching)
		return;
	watching = !pin_unregister(&watcher);
	if (atomic_read(&pinned))
		schedule_work(&review_work);
}

void pin_flush(void)
{
	flush_work(&review_work);
}

void pin_exit(void)
{
	cancel_work_sync(&review_work);
	ftrace_free_filter(&watcher);
}
