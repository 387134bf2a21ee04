/* SPDX-License-Identifier: GPL-2.0 */
/* What a hook adds to a call, on this machine. */
#ifndef XTRACE_ENGINE_BPF_COST_H
#define XTRACE_ENGINE_BPF_COST_H

#include "engine/bpf/hooks.h"

/* Sets @info's costs, before any function is hooked. It leaves the rings empty. */
void cost_measure(const struct programs *programs, const struct functions *functions, bool captures,
		  enum hooking hooking, struct xtrace_info *info);

#endif
