// SPDX-License-Identifier: GPL-2.0
/* Writing live text, and seeing kprobes do so. */
#include "arch/arm/internal.h"

struct batch {
	void **addresses;
	u32 *insns;
	unsigned int count;
	atomic_t arrived;
	bool written;
};

/* P2: the last CPU to arrive writes, and cleans the caches of all. */
static int write_batch(void *data)
{
	struct batch *batch = data;
	unsigned int i;

	if (atomic_inc_return(&batch->arrived) == num_online_cpus()) {
		for (i = 0; i < batch->count; i++)
			kernel_call(__patch_text_real)(batch->addresses[i], batch->insns[i], true);
		/* Pairs with the wait below. */
		smp_store_release(&batch->written, true);
	}
	smp_cond_load_acquire(&batch->written, VAL);
	isb();
	return 0;
}

void xtrace_arch_write_text(void **addresses, u32 *insns, unsigned int count)
{
	struct batch batch = { addresses, insns, count };

	kernel_call(stop_machine_cpuslocked)(write_batch, &batch, cpu_online_mask);
}

/* arch_prepare_kprobe() cannot be traced here. This one follows it, under kprobe_mutex too. */
unsigned long xtrace_arch_kprobe_maker(void)
{
	return kernel_address(arch_prepare_optimized_kprobe);
}

unsigned long xtrace_arch_kprobe_remover(void)
{
	return kernel_address(unregister_kprobes);
}

bool xtrace_arch_kprobe_meets_site(struct arch_regs *regs)
{
	const struct kprobe *kprobe = (void *)arch_argument(regs, 1);

	return insn_is(kprobe->opcode, B) &&
	       xtrace_is_stub(insn_target(kprobe->opcode, (unsigned long)kprobe->addr));
}
