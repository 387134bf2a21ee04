/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ARCH_STUB_H
#define XTRACE_ARCH_STUB_H

#include "arch/x86/lanes.h"
#include "arch/x86/site.h"

/* The callers serialize. Stubs can be created only between open and close. */
int stubs_open(void);
void stubs_close(void);
int stub_create(struct site *site, u32 id);
void stub_retire(const struct site *site);
bool stubs_are_retired(void);
void stubs_expire(void);
void stubs_reclaim(void);

/* Under no lock that others need: a task that loops in the kernel holds it up. */
void stubs_quiesce(void);

int stubs_init(void);

static inline unsigned long stub_address(const struct site *site)
{
	return (unsigned long)xtrace_stubs + site->stub;
}

static inline bool is_stub(unsigned long address)
{
	return address - (unsigned long)xtrace_stubs < STUB_POOL_SIZE;
}

#endif
