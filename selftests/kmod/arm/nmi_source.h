/* SPDX-License-Identifier: GPL-2.0 */
/* For nmi.c: there are no NMIs, so a timer interrupts all CPUs but the first. */
#include <linux/hrtimer.h>
#include <asm/irq_regs.h>

static DEFINE_PER_CPU(struct hrtimer, timer);

/*
 * The EHABI describes no prologue or epilogue. A stub is one, and a trampoline begins with one.
 * Beneath a softirq lies another interrupt, which may have landed on one.
 */
static notrace bool must_unwind(const char *symbol)
{
	return strstr(symbol, "[xtrace]") && !strstr(symbol, "+0x0/") && !in_serving_softirq();
}

static notrace bool is_kernel_entry(const char *symbol)
{
	return strstarts(symbol, "ret_fast_syscall") || strstarts(symbol, "__sys_trace_return");
}

static notrace enum hrtimer_restart handle_timer(struct hrtimer *own)
{
	if (READ_ONCE(sending) && get_irq_regs())
		take_nmi(get_irq_regs());
	hrtimer_forward_now(own, period_us * NSEC_PER_USEC);
	return HRTIMER_RESTART;
}

static void start_timer(void *unused)
{
	struct hrtimer *own = this_cpu_ptr(&timer);

	hrtimer_setup(own, handle_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	if (smp_processor_id())
		hrtimer_start(own, period_us * NSEC_PER_USEC, HRTIMER_MODE_REL_PINNED_HARD);
}

static void stop_nmi_source(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (per_cpu(timer, cpu).function)
			hrtimer_cancel(per_cpu_ptr(&timer, cpu));
}

static int start_nmi_source(void)
{
	on_each_cpu(start_timer, NULL, true);
	return 0;
}
