/* SPDX-License-Identifier: GPL-2.0 */
/* For nmi.c: a timer on CPU 0 sends NMIs to the others. */
#include <linux/hrtimer.h>
#include <asm/apic.h>
#include <asm/nmi.h>

static struct hrtimer timer;

static notrace bool must_unwind(const char *symbol)
{
	return strstr(symbol, "[xtrace]");
}

static notrace bool is_kernel_entry(const char *symbol)
{
	return strstarts(symbol, "entry_SYSCALL_64") || strstarts(symbol, "asm_");
}

static notrace int handle_nmi(unsigned int type, struct pt_regs *regs)
{
	take_nmi(regs);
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

static int start_nmi_source(void)
{
	int error = register_nmi_handler(NMI_LOCAL, handle_nmi, 0, KBUILD_MODNAME);

	if (error)
		return error;
	hrtimer_setup(&timer, send_nmis, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	smp_call_function_single(0, start_timer, NULL, true);
	return 0;
}

static void stop_nmi_source(void)
{
	hrtimer_cancel(&timer);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
}
