// SPDX-License-Identifier: GPL-2.0
/* The state that log/ reads. base/locks.h says how it is changed and freed. */
#include "log/lane.h"
#include "log/probe.h"

struct lane *xtrace_lanes[NR_LANES] __read_mostly;
struct tracee **xtrace_tracees __ro_after_init;

DEFINE_PER_CPU(struct cpu_state, xtrace_cpu_state);
