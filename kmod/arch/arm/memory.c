// SPDX-License-Identifier: GPL-2.0
/* Where an address leads, as the MMU itself reports it. */
#include "arch/arm/internal.h"

#define PAR_FAULT		BIT(0)
#define PAR_SUPERSECTION	BIT(1)	/* only without LPAE, and only for devices */

/* An interrupted user of the PAR gets it back. */
static u64 translate(unsigned long address)
{
	unsigned long flags;
	phys_addr_t before, par;

	raw_local_irq_save(flags);
#ifdef CONFIG_ARM_LPAE
	asm volatile("mrrc p15, 0, %Q0, %R0, c7\n"
		     "mcr p15, 0, %2, c7, c8, 0; isb\n"
		     "mrrc p15, 0, %Q1, %R1, c7\n"
		     "mcrr p15, 0, %Q0, %R0, c7" : "=&r"(before), "=&r"(par) : "r"(address));
#else
	asm volatile("mrc p15, 0, %0, c7, c4, 0\n"
		     "mcr p15, 0, %2, c7, c8, 0; isb\n"
		     "mrc p15, 0, %1, c7, c4, 0\n"
		     "mcr p15, 0, %0, c7, c4, 0" : "=&r"(before), "=&r"(par) : "r"(address));
#endif
	raw_local_irq_restore(flags);
	return par;
}

bool xtrace_arch_is_ram(unsigned long address)
{
	u64 par;

	/* No device is mapped there, and a task gets those mappings only by a fault. */
	if (address >= MODULES_VADDR && address < MODULES_END)
		return true;
	par = translate(address);
	if ((par & PAR_FAULT) || (!IS_ENABLED(CONFIG_ARM_LPAE) && (par & PAR_SUPERSECTION)))
		return false;
	return kernel_call(memblock_is_map_memory)(par & GENMASK_ULL(39, PAGE_SHIFT));
}
