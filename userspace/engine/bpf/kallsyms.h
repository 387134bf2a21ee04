/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_ENGINE_BPF_KALLSYMS_H
#define XTRACE_ENGINE_BPF_KALLSYMS_H

#include "symbols/kallsyms.h"

/* The text symbols, with their addresses, in the order of those and then in the kernel's. */
void kallsyms_read_text(struct kallsyms *symbols);

#endif
