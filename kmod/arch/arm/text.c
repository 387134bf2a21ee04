// SPDX-License-Identifier: GPL-2.0
/* Writing live text, and seeing kprobes do so. */
#include "arch/arm/internal.h"

void xtrace_arch_write_insn(void *address, u32 insn)
{
	kernel_call(__patch_text_real)(address, insn, true);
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
