/* SPDX-License-Identifier: GPL-2.0 */
/* What this port's files share. */
#ifndef XTRACE_ARCH_X86_INTERNAL_H
#define XTRACE_ARCH_X86_INTERNAL_H

#include "arch/arch.h"
#include "arch/x86/symbols.h"

int xtrace_x86_stubs_init(void);
int xtrace_x86_directory_init(void);
void xtrace_x86_directory_exit(void);
int xtrace_x86_hooks_init(void);
void xtrace_x86_hooks_exit(void);

static inline unsigned long stub_address(const struct site *site)
{
	return (unsigned long)xtrace_stubs + site->arch.stub;
}

static inline bool is_stub(unsigned long address)
{
	return address - (unsigned long)xtrace_stubs < STUB_POOL_SIZE;
}

#endif
