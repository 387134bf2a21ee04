// SPDX-License-Identifier: GPL-2.0
#include "engine/choose.h"

#include <string.h>

#include "base/memory.h"
#include "engine/bpf/engine.h"
#include "engine/kmod/kmod.h"
#include "engine/machine.h"

const struct engine_ops *engine_choose(const char *name)
{
	const char *obstacle = machine_obstacle();

	if (name && strcasecmp(name, "kmod") != 0 && strcasecmp(name, "bpf") != 0)
		die_usage("--engine takes kmod or bpf, not '%s'", name);
	if (obstacle)
		die("%s", obstacle);
	if (name)
		return strcasecmp(name, "bpf") ? &kmod_engine : &bpf_engine;
	if (machine_has_module())
		return &kmod_engine;
	note("using the slower BPF engine, because %s", machine_module_remedy());
	return &bpf_engine;
}
