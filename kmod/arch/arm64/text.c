// SPDX-License-Identifier: GPL-2.0
/* Writing live text, and seeing kprobes do so. */
#include "arch/arm64/internal.h"

void xtrace_arch_write_insn(void *address, u32 insn)
{
	WARN_ON_ONCE(kernel_call(aarch64_insn_patch_text_nosync)(address, insn));
}

/* arch_prepare_kprobe() cannot be traced here. It looks its address up with this one. */
unsigned long xtrace_arch_kprobe_maker(void)
{
	return kernel_address(kallsyms_lookup_size_offset);
}

unsigned long xtrace_arch_kprobe_remover(void)
{
	return kernel_address(unregister_kprobes);
}

bool xtrace_arch_kprobe_meets_site(struct arch_regs *regs)
{
	unsigned long address = arch_argument(regs, 0);
	u32 insn;

	return IS_ALIGNED(address, sizeof(insn)) && xtrace_arch_is_ram(address) &&
	       !get_kernel_nofault(insn, (u32 *)address) && aarch64_insn_is_b(insn) &&
	       xtrace_is_stub(insn_target(insn, address, INSN_IMM26));
}
