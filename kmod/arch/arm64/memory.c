// SPDX-License-Identifier: GPL-2.0
/* Memory types, as the MMU itself reports them. */
#include <linux/bitfield.h>

#include "arch/arch.h"

/* RAM is mapped write-back, and devices are not. An interrupted user of PAR_EL1 gets it back. */
bool xtrace_arch_is_ram(unsigned long address)
{
	unsigned long flags;
	u64 before, par;

	raw_local_irq_save(flags);
	before = read_sysreg_par();
	asm volatile("at s1e1r, %0" : : "r"(address));
	isb();
	par = read_sysreg_par();
	write_sysreg(before, par_el1);
	raw_local_irq_restore(flags);

	if (par & SYS_PAR_EL1_F)
		return false;
	par = FIELD_GET(GENMASK(63, 56), par);
	return par == MAIR_ATTR_NORMAL || par == MAIR_ATTR_NORMAL_TAGGED;
}
