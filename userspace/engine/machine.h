/* SPDX-License-Identifier: GPL-2.0 */
/* What this machine allows, as far as it shows without the module. */
#ifndef XTRACE_ENGINE_MACHINE_H
#define XTRACE_ENGINE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/parse.h"
#include "base/words.h"

#define ROOT_REMEDY "run xtracectl as root, with sudo, and outside any user namespace"
#define RELEASE_REMEDY "run 'rmmod xtrace', and load the module that came with this xtracectl"
#define FTRACE_REMEDY "run 'sysctl kernel.ftrace_enabled=1'"
#define SIGNING_REMEDY "sign xtrace.ko with a key that is enrolled (mokutil --import)"
#define CONFIDENTIALITY_REMEDY \
	"boot with lockdown=integrity, where BPF works, and so does the module after signing"

enum lockdown {
	LOCKDOWN_NONE,
	LOCKDOWN_INTEGRITY,
	LOCKDOWN_CONFIDENTIALITY,
};

enum lockdown machine_lockdown(void);
/* CAP_SYS_ADMIN, in the initial user namespace. */
bool machine_is_root(void);
bool machine_has_module(void);
bool machine_needs_signing(void);
/* That the module is not loaded, and how to load it here. */
const char *machine_module_remedy(void);
/* Why no engine can trace, with the remedy; NULL if nothing is in the way of both. */
const char *machine_obstacle(void);
/* That the module is on its way in or out, in a sentence; NULL if it is ready. */
const char *machine_module_transition(void);

#define OLDEST_KERNEL "6.1"
bool machine_is_too_old(void);

bool machine_has_ftrace_off(void);
bool machine_online_cpus(struct cpu_list *cpus);

#endif
