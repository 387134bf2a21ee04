/* SPDX-License-Identifier: GPL-2.0 */
/* What trampoline.S and pool.S share with C. */
#ifndef XTRACE_ARCH_X86_TRAMPOLINE_H
#define XTRACE_ARCH_X86_TRAMPOLINE_H

/* A call's frame is the address of its return address, less this. */
#define FRAME_BIAS	16

/* See directory.c. An entry's key is the address that its call returns to. */
#define DIRECTORY_SIZE	0x8000
#define ENTRY_KEY	5

#define STUB_POOL_SIZE	(3 << 20)

#ifndef __ASSEMBLY__
#include <linux/types.h>

extern u8 *xtrace_directory[DIRECTORY_SIZE];

void xtrace_fentry(void);
void xtrace_fentry_counted(void);

/* Only stubs call these, by the conventions in trampoline.S. */
void xtrace_entry(void);
void xtrace_exit(void);
void xtrace_tail(void);
void xtrace_indirect_tail(void);

void xtrace_stubs(void);
#endif /* __ASSEMBLY__ */

#endif
