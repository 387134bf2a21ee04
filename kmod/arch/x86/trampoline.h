/* SPDX-License-Identifier: GPL-2.0 */
/* What trampoline.S and pool.S share with C. */
#ifndef XTRACE_ARCH_X86_TRAMPOLINE_H
#define XTRACE_ARCH_X86_TRAMPOLINE_H

#include "arch/directory.h"

/* A call's frame is the address of its return address, less this. */
#define FRAME_BIAS	16

/* An entry's key in the directory lies this far behind it. */
#define ENTRY_KEY	5

#define STUB_POOL_SIZE	(3 << 20)

#ifndef __ASSEMBLY__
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
