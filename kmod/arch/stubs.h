/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Pools of executable memory, and the stubs in them. Stubs can be created only between open and
 * close. A task may still be inside a stub when its site is restored, so it is freed in steps:
 *
 *   retire, expire, a Tasks RCU grace period, reclaim
 */
#ifndef XTRACE_ARCH_STUBS_H
#define XTRACE_ARCH_STUBS_H

#include <linux/types.h>

int xtrace_stubs_open(void);
void xtrace_stubs_close(void);
bool xtrace_stubs_are_retired(void);
void xtrace_stubs_expire(void);
void xtrace_stubs_reclaim(void);

/* The rest is for the ports. A stub's size is a power of two, and it is aligned to that. */

#define STUB_GRANULE	16
#define MAX_STUB_POOLS	64

int xtrace_stubs_add_pool(void *text, size_t size);
/* Returns the text of the newest pool, or NULL if none is left. */
void *xtrace_stubs_remove_pool(void);

/* Returns the address of a free stub that lies from @low up to @high, or 0. */
unsigned long xtrace_stub_take(size_t size, unsigned long low, unsigned long high);
void *xtrace_stub_writable(unsigned long stub);
void xtrace_stub_retire(unsigned long stub, size_t size);
/* Any context. */
bool xtrace_is_stub(unsigned long address);

#endif
