/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The two-level table in which a trampoline finds a function's id. The key is the address that
 * the call at its fentry site returns to.
 *
 *            31 30              16 15               0
 *  +-----------+------------------+------------------+
 *  | ignored   | directory index  | offset in a leaf |
 *  +-----------+------------------+------------------+
 *
 * All text lies within 2 GB. A leaf holds a 32-bit id at the byte offset of its key: entries
 * are at least four bytes apart, so ids do not overlap. Text that was never patched shares one
 * leaf of zeros, which spares the trampoline a test for NULL.
 */
#ifndef XTRACE_ARCH_DIRECTORY_H
#define XTRACE_ARCH_DIRECTORY_H

#define DIRECTORY_BITS	15
#define DIRECTORY_SIZE	(1 << DIRECTORY_BITS)

#ifndef __ASSEMBLY__
#include <linux/types.h>

extern u8 *xtrace_directory[DIRECTORY_SIZE];

int xtrace_directory_init(void);
void xtrace_directory_exit(void);

int xtrace_directory_add(unsigned long entry, u32 id);
/* Only for text that is being freed: a preempted task may have yet to look the id up. */
void xtrace_directory_remove(unsigned long entry);
/* Any context. An address that is no entry can give any id below NR_IDS. */
u32 xtrace_directory_find(unsigned long entry);
/* The same, with whatever a port has added above the id. */
u32 xtrace_directory_word(unsigned long entry);
#endif /* __ASSEMBLY__ */

#endif
