// SPDX-License-Identifier: GPL-2.0
/*
 * From "start" to "stop", all CPUs but the first get NMIs. Each calls nmi_leaf(), and one that
 * lands in xtrace's code checks that the stack unwinds to the kernel's entry.
 */
#include <linux/kallsyms.h>
#include <linux/stacktrace.h>

#include "subject.h"

static unsigned int period_us = 1000;
module_param(period_us, uint, 0444);

static atomic_t handled, unwound, broken;
module_param_named(handled, handled.counter, int, 0444);
module_param_named(unwound, unwound.counter, int, 0444);
module_param_named(broken, broken.counter, int, 0444);

static bool sending;

static void take_nmi(struct pt_regs *regs);
#include "nmi_source.h"

struct scratch {
	unsigned long stack[128];
	char symbol[KSYM_SYMBOL_LEN];
};

static DEFINE_PER_CPU(struct scratch, scratch);

SUBJECT void nmi_leaf(void)
{
	atomic_inc(&handled);
}

static notrace void check_stack(unsigned long ip)
{
	struct scratch *own = this_cpu_ptr(&scratch);
	unsigned int depth;

	sprint_symbol(own->symbol, ip);
	if (!must_unwind(own->symbol))
		return;
	depth = stack_trace_save(own->stack, ARRAY_SIZE(own->stack), 0);
	sprint_symbol(own->symbol, own->stack[depth - 1]);
	if (is_kernel_entry(own->symbol))
		atomic_inc(&unwound);
	else if (atomic_inc_return(&broken) <= 5)
		pr_notice("nmi: the stack at %pS ends at %s\n", (void *)ip, own->symbol);
}

static notrace void take_nmi(struct pt_regs *regs)
{
	nmi_leaf();
	if (!user_mode(regs) && !strcmp(current->comm, "drive"))
		check_stack(instruction_pointer(regs));
}

/* The sleep lets the last NMI land. */
SUBJECT_ACTION(stop, WRITE_ONCE(sending, false); schedule_timeout_uninterruptible(HZ / 4))
SUBJECT_ACTION(start, WRITE_ONCE(sending, true))

static const struct subject_action actions[] = {
	{ "start", run_start },
	{ "stop", run_stop },
	{}
};

static int __init nmi_load(void)
{
	int error = start_nmi_source();

	if (error)
		return error;
	error = subject_register(actions);
	if (error)
		stop_nmi_source();
	return error;
}

static void __exit nmi_unload(void)
{
	subject_unregister();
	run_stop(0, 0);
	stop_nmi_source();
}

module_init(nmi_load);
module_exit(nmi_unload);
MODULE_DESCRIPTION("xtrace selftests: NMIs");
MODULE_LICENSE("GPL");
