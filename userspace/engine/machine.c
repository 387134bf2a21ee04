// SPDX-License-Identifier: GPL-2.0
#include "engine/machine.h"

#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#define INITIAL_USER_NAMESPACE 0xeffffffdU /* its inode: the kernel's PROC_USER_INIT_INO */

/* The command line tells where securityfs is not mounted, as in most containers. */
static bool is_locked_down(const char *shown, const char *option)
{
	static const char path[] = "/sys/kernel/security/lockdown";

	if (access(path, R_OK))
		return file_has_word("/proc/cmdline", "", option);
	return file_has_word(path, "", shown);
}

enum lockdown machine_lockdown(void)
{
	if (is_locked_down("[confidentiality]", "lockdown=confidentiality"))
		return LOCKDOWN_CONFIDENTIALITY;
	return is_locked_down("[integrity]", "lockdown=integrity") ? LOCKDOWN_INTEGRITY :
								     LOCKDOWN_NONE;
}

bool machine_is_root(void)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	struct __user_cap_data_struct data[_LINUX_CAPABILITY_U32S_3] = {};
	struct stat namespace;

	if (!stat("/proc/self/ns/user", &namespace) && namespace.st_ino != INITIAL_USER_NAMESPACE)
		return false;
	syscall(SYS_capget, &header, data);
	return data[CAP_TO_INDEX(CAP_SYS_ADMIN)].effective & CAP_TO_MASK(CAP_SYS_ADMIN);
}

bool machine_has_module(void)
{
	return !access("/sys/module/xtrace", F_OK);
}

bool machine_needs_signing(void)
{
	return machine_lockdown() != LOCKDOWN_NONE ||
	       file_has_word("/sys/module/module/parameters/sig_enforce", "", "Y");
}

const char *machine_module_remedy(void)
{
	if (machine_lockdown() != LOCKDOWN_NONE)
		return "the xtrace module is not loaded, and lockdown admits it only after signing: " SIGNING_REMEDY;
	if (machine_needs_signing())
		return "the xtrace module is not loaded, and this kernel admits it only after signing: " SIGNING_REMEDY;
	return "the xtrace module is not loaded; load it with 'modprobe xtrace' or 'insmod xtrace.ko'";
}

const char *machine_obstacle(void)
{
	if (!machine_is_root())
		return "permission denied: tracing needs CAP_SYS_ADMIN; " ROOT_REMEDY;
	if (machine_lockdown() == LOCKDOWN_CONFIDENTIALITY)
		return "lockdown=confidentiality forbids all tracing of the kernel; " CONFIDENTIALITY_REMEDY;
	return NULL;
}

const char *machine_module_transition(void)
{
	static const char state[] = "/sys/module/xtrace/initstate";

	if (file_has_word(state, "", "live"))
		return NULL;
	if (file_has_word(state, "", "coming"))
		return "the xtrace module is still being loaded; try again in a moment";
	return "the xtrace module is being unloaded";
}

bool machine_is_too_old(void)
{
	struct utsname kernel;

	uname(&kernel);
	return strverscmp(kernel.release, OLDEST_KERNEL) < 0;
}

bool machine_has_ftrace_off(void)
{
	return file_has_word("/proc/sys/kernel/ftrace_enabled", "", "0");
}

bool machine_online_cpus(struct cpu_list *cpus)
{
	FILE *file = fopen("/sys/devices/system/cpu/online", "re");
	char line[4096];
	bool known = file && fgets(line, sizeof(line), file) && parse_cpus(line, cpus);

	if (file)
		fclose(file);
	return known;
}
