/* SPDX-License-Identifier: GPL-2.0 */
/* What this port's files share. */
#ifndef XTRACE_ARCH_ARM64_INTERNAL_H
#define XTRACE_ARCH_ARM64_INTERNAL_H

#include "arch/arch.h"
#include "arch/arm64/insn.h"
#include "arch/arm64/symbols.h"

/* Only fentry sites and stubs reach these, by the conventions in trampoline.S. */
void xtrace_fentry(void);
void xtrace_entry(void);
void xtrace_exit(void);
void xtrace_tail(void);

/* Where they read the counter. It ends with NULL. */
extern u32 *const xtrace_counter_reads[];

int xtrace_arm64_counter_init(void);

/* Returns a stub that a branch can reach from both @one and @other, and they from it; or 0. */
unsigned long xtrace_arm64_take_stub(size_t size, unsigned long one, unsigned long other);
void xtrace_arm64_free_islands(void);

/* Returns a stub within reach of all the core's text, which goes on to xtrace_fentry(); or 0. */
unsigned long xtrace_arm64_create_veneer(void);

static inline unsigned long stub_address(const struct site *site)
{
	return site->address + site->arch.stub;
}

#endif
