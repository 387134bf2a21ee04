// SPDX-License-Identifier: GPL-2.0
#include "engine/choose.h"

#include <string.h>

#include "arch/arch.h"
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
	if (name ? !strcasecmp(name, "kmod") : machine_has_module())
		return &kmod_engine;
	obstacle = arch_running()->bpf_obstacle;
	if (obstacle && name)
		die("the BPF engine cannot work here: %s", obstacle);
	if (obstacle)
		die("%s; the BPF engine cannot stand in, since %s", machine_module_remedy(),
		    obstacle);
	if (!name)
		note("using the slower BPF engine, because %s", machine_module_remedy());
	return &bpf_engine;
}
