// SPDX-License-Identifier: GPL-2.0
/*
 * A kprobe on a patched site keeps a copy of our jump, runs it, and writes it back when it is
 * removed. The stub must outlive that, and by the time rmmod calls our exit function it is too
 * late to refuse. So the module takes a reference on itself when such a kprobe is made, and has
 * that reviewed whenever a kprobe is made or removed.
 */
#include "arch/arch.h"
#include "base/locks.h"
#include "compat/workqueue.h"
#include "sled/ftrace.h"
#include "sled/pin.h"

static atomic_t pinned;
static struct delayed_work *review;
static bool registered;

void xtrace_pin_module(void)
{
	if (!atomic_xchg(&pinned, 1) && !try_module_get(THIS_MODULE))
		atomic_set(&pinned, 0);
}

void xtrace_pin_review(unsigned long delay)
{
	if (!atomic_read(&pinned))
		return;
	if (delay)
		queue_delayed_work(system_dfl_wq, review, delay);
	else
		mod_delayed_work(system_dfl_wq, review, 0);
}

/* kprobe_mutex excludes a kprobe that has pinned the module, but cannot be found yet. */
void xtrace_pin_release(void)
{
	assert_kernel_lock(kprobe_mutex);
	if (atomic_xchg(&pinned, 0))
		module_put(THIS_MODULE);
}

static void kprobe_changes(unsigned long ip, unsigned long parent_ip, struct ftrace_ops *ops,
			   struct ftrace_regs *regs)
{
	bool is_made = ip - xtrace_arch_kprobe_maker() <= ARCH_MAX_ENTRY_OFFSET;
	struct arch_regs room;

	if (is_made &&
	    !(in_task() && xtrace_arch_kprobe_meets_site(arch_ftrace_arguments(regs, &room))))
		return;
	if (is_made)
		xtrace_pin_module();
	/* Also for a kprobe that is being made, since that may yet fail. */
	xtrace_pin_review(0);
}

/*
 * PERMANENT also keeps the ftrace_enabled sysctl from silencing our entries. RCU keeps the ops
 * behind ftrace's list function, which tests its filter, even when it is the only one left.
 */
static struct ftrace_ops kprobe_ops = {
	.func = kprobe_changes,
	.flags = FTRACE_OPS_FL_PERMANENT | FTRACE_OPS_FL_RCU,
};

/* Before anything is patched. @work is to call xtrace_pin_release() if no kprobe is on a site. */
int xtrace_pin_follow_kprobes(struct delayed_work *work)
{
	unsigned long sites[] = { xtrace_arch_kprobe_maker(), xtrace_arch_kprobe_remover() };
	int err;

	lockdep_assert_held(&xtrace_mutex);
	if (registered)
		return 0;
	review = work;
	err = ftrace_set_filter_ips(&kprobe_ops, sites, ARRAY_SIZE(sites), 0, 1) ?:
	      xtrace_ftrace_register(&kprobe_ops);
	registered = !err;
	return err;
}

/* Once nothing is patched. */
void xtrace_pin_unfollow_kprobes(void)
{
	lockdep_assert_held(&xtrace_mutex);
	if (!registered)
		return;
	registered = !xtrace_ftrace_unregister(&kprobe_ops);
	xtrace_pin_review(0);
}

void xtrace_pin_exit(void)
{
	ftrace_free_filter(&kprobe_ops);
}
