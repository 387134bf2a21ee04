// SPDX-License-Identifier: GPL-2.0
/*
 * Without CONFIG_KALLSYMS_ALL, no data has a name. The kernel's mutexes are then found by calling
 * functions that take them first, with a kprobe on mutex_lock().
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/mm.h>

#include "arch/arm/internal.h"

static struct task_struct *seeker;
static unsigned long taken[2];
static unsigned int nr_taken;

static int note_lock(struct kprobe *kprobe, struct pt_regs *regs)
{
	if (current == READ_ONCE(seeker) && in_task() && nr_taken < ARRAY_SIZE(taken))
		taken[nr_taken++] = regs->ARM_r0;
	return 0;
}

/* A kprobe with this handler is not optimized, which would go on in the background. */
static void stay_plain(struct kprobe *kprobe, struct pt_regs *regs, unsigned long flags)
{
}

static int __init stop_at_once(void *data, const char *name, unsigned long address)
{
	return 1;
}

/* Gives the first mutex that @call takes. */
#define first_lock_of(call) ({			\
	memset(taken, 0, sizeof(taken));	\
	nr_taken = 0;				\
	WRITE_ONCE(seeker, current);		\
	call;					\
	WRITE_ONCE(seeker, NULL);		\
	taken[0];				\
})

static int __init find_mutexes(void)
{
	struct kprobe spy = {
		.symbol_name = "mutex_lock",
		.pre_handler = note_lock,
		.post_handler = stay_plain,
	};
	struct kprobe bait = {
		.addr = (kprobe_opcode_t *)xtrace_hook_anchor,
		.post_handler = stay_plain,
		.flags = KPROBE_FLAG_DISABLED,
	};
	struct kprobe *both[] = { &spy, &bait };
	int err = register_kprobes(both, ARRAY_SIZE(both));

	if (err)
		return err;
	kernel_address(kprobe_mutex) = first_lock_of(err = enable_kprobe(&bait));
	kernel_address(text_mutex) = taken[1];
	/* xtrace has no fentry sites to release. */
	kernel_address(ftrace_lock) = first_lock_of(kernel_call(ftrace_release_mod)(THIS_MODULE));
	kernel_address(module_mutex) =
		first_lock_of(kernel_call(module_kallsyms_on_each_symbol)(NULL, stop_at_once, NULL));
	unregister_kprobes(both, ARRAY_SIZE(both));
	return err;
}

/* The list's head is its only member that lies in the core. */
static unsigned long __init find_modules(void)
{
	struct list_head *member = &THIS_MODULE->list;

	mutex_lock(kernel_object(module_mutex));
	while (!virt_addr_valid(member))
		member = member->prev;
	mutex_unlock(kernel_object(module_mutex));
	return (unsigned long)member;
}

int __init xtrace_arm_find_locks(struct ftrace_ops **own_ops)
{
	int err;

	if (IS_ENABLED(CONFIG_KALLSYMS_ALL))
		return 0;
	err = find_mutexes();
	if (err || !virt_addr_valid(kernel_object(kprobe_mutex)) ||
	    !virt_addr_valid(kernel_object(text_mutex)) ||
	    !virt_addr_valid(kernel_object(ftrace_lock)) ||
	    !virt_addr_valid(kernel_object(module_mutex))) {
		pr_err("cannot find the kernel's locks with a kprobe; are kprobes switched off?\n");
		return err ?: -ENOENT;
	}
	kernel_address(modules) = find_modules();
	/* It only serves to price a neighbour, so the part from xtrace's own ops on will do. */
	kernel_address(ftrace_ops_list) = (unsigned long)own_ops;
	return 0;
}
