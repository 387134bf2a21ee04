/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_NEIGHBOUR_H
#define XTRACE_LOG_NEIGHBOUR_H

#include "arch/arch.h"
#include "log/probe.h"

u32 xtrace_neighbour_cost(struct tracee *tracee, struct arch_regs *regs);

#endif
