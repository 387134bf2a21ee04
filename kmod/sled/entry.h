/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_SLED_ENTRY_H
#define XTRACE_SLED_ENTRY_H

#include "sled/function.h"

int entries_attach(void);
void entries_detach(void);
void entries_exit(void);
u32 entry_shared_cost(struct function *function, struct pt_regs *regs);

#endif
