/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_LOG_NEIGHBOUR_H
#define XTRACE_LOG_NEIGHBOUR_H

#include <linux/ptrace.h>

#include "log/probe.h"

u32 xtrace_neighbour_cost(struct tracee *tracee, struct pt_regs *regs);

#endif
