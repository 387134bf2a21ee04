// SPDX-License-Identifier: GPL-2.0
/*
 * Single-steps through a few calls, to see the very instructions that tracing runs.
 *
 *   echo step > /proc/walk
 *
 * sets the parameters below, and logs where each unguarded branch was.
 */
#include <linux/kallsyms.h>
#include <linux/kdebug.h>
#include <linux/stacktrace.h>
#include <asm/debugreg.h>
#include <asm/nospec-branch.h>

#include "subject.h"

#define MAX_STEPS 20000
#define UPPER_HALF 0x20

#if LINUX_VERSION_CODE < KERNEL_VERSION(6, 15, 0)
#define CALL_DEPTH pcpu_hot.call_depth
#else
#define CALL_DEPTH __x86_call_depth
#endif

static unsigned int steps, ours, slow, returns, indirect, low, broken;
module_param(steps, uint, 0444);
module_param(ours, uint, 0444);
MODULE_PARM_DESC(ours, "Steps in xtrace.ko");
module_param(slow, uint, 0444);
MODULE_PARM_DESC(slow, "Calls of its slow path");
module_param(returns, uint, 0444);
MODULE_PARM_DESC(returns, "Returns outside the kernel's thunks");
module_param(indirect, uint, 0444);
MODULE_PARM_DESC(indirect, "Indirect calls and jumps outside the kernel's thunks");
module_param(low, uint, 0444);
MODULE_PARM_DESC(low, "Those of either kind in the lower half of a cache line");
module_param(broken, uint, 0444);
MODULE_PARM_DESC(broken, "Steps in xtrace.ko from which the stack did not unwind");

static long depth_change;
module_param(depth_change, long, 0444);
MODULE_PARM_DESC(depth_change, "What the calls did to retbleed=stuff's count");

static struct step {
	unsigned long ip;
	unsigned long outermost;	/* of its stack trace */
} path[MAX_STEPS];

static unsigned long stack[64];
static struct task_struct *walker;

SUBJECT unsigned long walk_leaf(unsigned long value)
{
	return value + 1;
}

SUBJECT unsigned long walk_direct(unsigned long value)
{
	return walk_leaf(value);
}

static unsigned long (*leaf_pointer)(unsigned long) = walk_leaf;

SUBJECT __no_sanitize_address unsigned long walk_indirect(unsigned long value)
{
	return (*(typeof(leaf_pointer) volatile *)&leaf_pointer)(value);
}

static noinline notrace void make_calls(void)
{
	walk_leaf(0);
	walk_direct(0);
	walk_indirect(0);
	no_tail_call();
}

static notrace int take_step(struct notifier_block *block, unsigned long event, void *data)
{
	struct die_args *trap = data;

	if (event != DIE_DEBUG || current != walker)
		return NOTIFY_DONE;
	if (steps < MAX_STEPS) {
		path[steps].ip = trap->regs->ip;
		path[steps++].outermost = stack[stack_trace_save(stack, ARRAY_SIZE(stack), 0) - 1];
	}
	return NOTIFY_STOP;
}

static notrace void judge(const struct step *step)
{
	static char symbol[KSYM_SYMBOL_LEN], outermost[KSYM_SYMBOL_LEN];
	const u8 *code = (u8 *)step->ip;
	bool is_return, is_indirect;

	sprint_symbol(symbol, step->ip);
	sprint_symbol(outermost, step->outermost);
	if (strstr(symbol, "[xtrace]")) {
		ours++;
		slow += strstarts(symbol, "xtrace_slow_path+0x0/");
		if (!strstarts(outermost, "entry_SYSCALL_64") && ++broken <= 5)
			pr_info("walk: the stack at %s ends at %s\n", symbol, outermost);
	}

	while (*code == 0x2e || *code == 0x3e || (*code & 0xf0) == 0x40)
		code++;
	is_return = code[0] == 0xc3;
	is_indirect = code[0] == 0xff && ((code[1] >> 3 & 7) == 2 || (code[1] >> 3 & 7) == 4);
	if ((!is_return && !is_indirect) || strstr(symbol, "thunk") || strstr(symbol, "safe_ret"))
		return;
	returns += is_return;
	indirect += is_indirect;
	/* What counts is the instruction's last byte. */
	low += !((unsigned long)(code + is_indirect) & UPPER_HALF);
	pr_info("walk: %s at %s\n", is_return ? "return" : "indirect branch", symbol);
}

/* The count is a run of ones from the top bit, five for each call. */
static __always_inline void measure_depth(void)
{
#ifdef CONFIG_MITIGATION_CALL_DEPTH_TRACKING
	const u64 start = (s64)RET_DEPTH_INIT >> 3 * RET_DEPTH_SHIFT;
	u64 end;

	raw_cpu_write(CALL_DEPTH, start);
	make_calls();
	end = raw_cpu_read(CALL_DEPTH);
	depth_change = ((long)hweight64(end) - (long)hweight64(start)) / RET_DEPTH_SHIFT;
#else
	make_calls();
#endif
}

static notrace void run_step(unsigned long round, unsigned long value)
{
	static struct notifier_block notifier = { .notifier_call = take_step, .priority = INT_MAX };
	unsigned long flags;

	steps = ours = slow = returns = indirect = low = broken = 0;
	walker = current;
	register_die_notifier(&notifier);

	/* A pending reschedule would send every record down the slow path. */
	local_irq_save(flags);
	while (need_resched()) {
		local_irq_restore(flags);
		schedule();
		local_irq_save(flags);
	}
	measure_depth();
	asm volatile("pushf; orq %0, (%%rsp); popf" : : "i"(X86_EFLAGS_TF) : "cc", "memory");
	make_calls();
	asm volatile("pushf; andq %0, (%%rsp); popf" : : "i"(~X86_EFLAGS_TF) : "cc", "memory");
	local_irq_restore(flags);

	unregister_die_notifier(&notifier);
	for (unsigned int i = 0; i < steps; i++)
		judge(&path[i]);
}

static const struct subject_action actions[] = {
	{ "step", run_step },
	{}
};
module_subject(actions);

MODULE_DESCRIPTION("xtrace selftests: the instructions that a traced call runs");
MODULE_LICENSE("GPL");
