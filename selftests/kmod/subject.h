/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A subject module has functions whose counts and times a test knows.
 *
 *   echo ACTION [COUNT [VALUE]] > /proc/MODULE
 *
 * runs an action COUNT times in the writing task. Reading the file gives the
 * nanoseconds that the last write took.
 */
#ifndef XTRACE_SELFTESTS_SUBJECT_H
#define XTRACE_SELFTESTS_SUBJECT_H

#include <linux/hrtimer.h>
#include <linux/ktime.h>
#include <linux/module.h>
#include <linux/proc_fs.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>
#include <linux/version.h>

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 13, 0)
#define hrtimer_setup(timer, callback, clock, mode) \
	do { \
		hrtimer_init(timer, clock, mode); \
		(timer)->function = callback; \
	} while (0)
#endif

/* A function that stays as it is written: not inlined, cloned, merged or dropped. */
#if __has_attribute(__noipa__)
#define SUBJECT static __used __attribute__((__noipa__))
#else
#define SUBJECT static __used noinline
#endif

/* After a call, keeps it from becoming a tail jump. */
#define no_tail_call() asm volatile("")

struct subject_action {
	const char *name;
	/* @round counts from 0. */
	void (*run)(unsigned long round, unsigned long value);
};

/* Defines run_@name, which is not traced. @call may use "round" and "value". */
#define SUBJECT_ACTION(name, call) \
	static notrace void run_##name(unsigned long round, unsigned long value) \
	{ \
		call; \
		no_tail_call(); \
	}

static u64 subject_elapsed;

/* Stays on the CPU for @ns. Inlined, so that the time is the caller's own. */
static __always_inline void subject_spin(u64 ns)
{
	u64 end = ktime_get_ns() + ns;

	while (ktime_get_ns() < end)
		barrier();
}

static notrace ssize_t subject_write(struct file *file, const char __user *text, size_t size,
				     loff_t *position)
{
	const struct subject_action *action = pde_data(file_inode(file));
	unsigned long count = 1, value = 0, round;
	char line[80] = "", name[32];
	u64 start;

	if (size >= sizeof(line) || copy_from_user(line, text, size) ||
	    sscanf(line, "%31s %lu %lu", name, &count, &value) < 1)
		return -EINVAL;
	while (action->name && strcmp(action->name, name))
		action++;
	if (!action->name)
		return -ENOENT;

	start = ktime_get_ns();
	for (round = 0; round < count && !fatal_signal_pending(current); round++) {
		action->run(round, value);
		if (need_resched())
			cond_resched();
	}
	subject_elapsed = ktime_get_ns() - start;
	return size;
}

static notrace ssize_t subject_read(struct file *file, char __user *text, size_t size,
				    loff_t *position)
{
	char line[24];

	return simple_read_from_buffer(text, size, position, line,
				       scnprintf(line, sizeof(line), "%llu\n", subject_elapsed));
}

static const struct proc_ops subject_proc_ops = {
	.proc_read = subject_read,
	.proc_write = subject_write,
};

/* @actions ends with an empty entry. */
static __always_inline int subject_register(const struct subject_action *actions)
{
	return proc_create_data(KBUILD_MODNAME, 0666, NULL, &subject_proc_ops, (void *)actions) ?
		       0 : -ENOMEM;
}

static __always_inline void subject_unregister(void)
{
	remove_proc_entry(KBUILD_MODNAME, NULL);
}

/* All that a module needs if it has nothing else to set up. */
#define module_subject(actions) \
	static int __init subject_init(void) \
	{ \
		return subject_register(actions); \
	} \
	static void __exit subject_exit(void) \
	{ \
		subject_unregister(); \
	} \
	module_init(subject_init); \
	module_exit(subject_exit)

#endif
