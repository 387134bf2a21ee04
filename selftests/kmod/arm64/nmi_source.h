/* SPDX-License-Identifier: GPL-2.0 */
/*
 * For nmi.c: the cycle counters of all CPUs but the first overflow. That is an NMI where the
 * kernel has pseudo-NMIs, and elsewhere an interrupt. QEMU counts a cycle each nanosecond.
 */
#include <linux/perf_event.h>

static DEFINE_PER_CPU(struct perf_event *, counter);

/* A stub lies outside the module, where it has no symbol. */
static notrace bool must_unwind(const char *symbol)
{
	return strstr(symbol, "[xtrace]") || strstarts(symbol, "0x");
}

static notrace bool is_kernel_entry(const char *symbol)
{
	return strstarts(symbol, "el0t_64_");
}

static notrace void handle_overflow(struct perf_event *event, struct perf_sample_data *data,
				    struct pt_regs *regs)
{
	if (READ_ONCE(sending))
		take_nmi(regs);
}

static void stop_nmi_source(void)
{
	int cpu;

	for_each_possible_cpu(cpu)
		if (per_cpu(counter, cpu))
			perf_event_release_kernel(per_cpu(counter, cpu));
}

static int start_nmi_source(void)
{
	struct perf_event_attr attributes = {
		.type = PERF_TYPE_HARDWARE,
		.size = sizeof(attributes),
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.sample_period = period_us * NSEC_PER_USEC,
		.pinned = true,
	};
	struct perf_event *event;
	int cpu;

	for_each_online_cpu(cpu) {
		if (!cpu)
			continue;
		event = perf_event_create_kernel_counter(&attributes, cpu, NULL, handle_overflow,
							 NULL);
		if (IS_ERR(event)) {
			stop_nmi_source();
			return PTR_ERR(event);
		}
		per_cpu(counter, cpu) = event;
	}
	return 0;
}
