// SPDX-License-Identifier: GPL-2.0
/*
 * From "start" to "stop", CPU 0 sends NMIs to the others. Each calls nmi_leaf(), and one that
 * lands in xtrace's text checks that the stack unwinds to the kernel's entry.
 */
#include <linux/hrtimer.h>
#include <linux/kallsyms.h>
#include <linux/stacktrace.h>
#include <asm/apic.h>
#include <asm/nmi.h>

#include "subject.h"

static unsigned int period_us = 1000;
module_param(period_us, uint, 0444);

static atomic_t handled, unwound, broken;
module_param_named(handled, handled.counter, int, 0444);
module_param_named(unwound, unwound.counter, int, 0444);
module_param_named(broken, broken.counter, int, 0444);

static bool sending;
static struct hrtimer timer;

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
	if (!strstr(own->symbol, "[xtrace]"))
		return;
	depth = stack_trace_save(own->stack, ARRAY_SIZE(own->stack), 0);
	sprint_symbol(own->symbol, own->stack[depth - 1]);
	if (strstarts(own->symbol, "entry_SYSCALL_64") || strstarts(own->symbol, "asm_"))
		atomic_inc(&unwound);
	else if (atomic_inc_return(&broken) <= 5)
		pr_notice("nmi: the stack at %pS ends at %s\n", (void *)ip, own->symbol);
}

static notrace int handle_nmi(unsigned int type, struct pt_regs *regs)
{
	nmi_leaf();
	if (regs->ip >= MODULES_VADDR && !strcmp(current->comm, "drive"))
		check_stack(regs->ip);
	return NMI_HANDLED;
}

static notrace enum hrtimer_restart send_nmis(struct hrtimer *unused)
{
	int cpu;

	for_each_online_cpu(cpu)
		if (cpu != smp_processor_id() && READ_ONCE(sending))
			apic->send_IPI_mask(cpumask_of(cpu), NMI_VECTOR);
	hrtimer_forward_now(&timer, period_us * NSEC_PER_USEC);
	return HRTIMER_RESTART;
}

static notrace void start_timer(void *unused)
{
	hrtimer_start(&timer, 0, HRTIMER_MODE_REL_PINNED_HARD);
}

/* The sleep lets the last NMI land. */
SUBJECT_ACTION(stop, WRITE_ONCE(sending, false); schedule_timeout_uninterruptible(HZ / 4))
SUBJECT_ACTION(start, WRITE_ONCE(sending, true))

static const struct subject_action actions[] = {
	{ "start", run_start },
	{ "stop", run_stop },
	{}
};

static int __init nmi_init(void)
{
	int error = register_nmi_handler(NMI_LOCAL, handle_nmi, 0, KBUILD_MODNAME);

	if (error)
		return error;
	error = subject_register(actions);
	if (error) {
		unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
		return error;
	}
	hrtimer_setup(&timer, send_nmis, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	smp_call_function_single(0, start_timer, NULL, true);
	return 0;
}

static void __exit nmi_exit(void)
{
	subject_unregister();
	run_stop(0, 0);
	hrtimer_cancel(&timer);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}

module_init(nmi_init);
module_exit(nmi_exit);
MODULE_DESCRIPTION("xtrace selftests: NMIs");
MODULE_LICENSE("GPL");
