/* SPDX-License-Identifier: GPL-2.0 */
/* What this port's files share. */
#ifndef XTRACE_ARCH_X86_INTERNAL_H
#define XTRACE_ARCH_X86_INTERNAL_H

#include "arch/arch.h"
#include "arch/x86/symbols.h"

static inline unsigned long stub_address(const struct site *site)
{
	return (unsigned long)xtrace_stubs + site->arch.stub;
}

#endif
