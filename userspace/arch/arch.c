// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"

#include <fnmatch.h>
#include <string.h>
#include <sys/utsname.h>

#include "base/memory.h"

/* build.mk defines PORTS(X) with an X() for each folder. */
#define DECLARE_PORT(folder) extern const struct arch folder##_arch;
#define LIST_PORT(folder) &folder##_arch,

PORTS(DECLARE_PORT)

static const struct arch *const ports[] = { PORTS(LIST_PORT) };

const struct arch *arch_named(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(ports); i++)
		if (!strcmp(ports[i]->name, name))
			return ports[i];
	return NULL;
}

const struct arch *arch_of_elf(unsigned int machine)
{
	for (size_t i = 0; i < ARRAY_SIZE(ports); i++)
		if (ports[i]->elf_machine == machine)
			return ports[i];
	return NULL;
}

char *arch_titles(void)
{
	char *titles = xstrdup(ports[0]->title);

	for (size_t i = 1; i < ARRAY_SIZE(ports); i++) {
		char *longer = xasprintf("%s%s%s", titles,
					 i + 1 < ARRAY_SIZE(ports) ? ", " : " or ",
					 ports[i]->title);

		free(titles);
		titles = longer;
	}
	return titles;
}

const struct arch *arch_running(void)
{
	static const struct arch *running;
	struct utsname kernel;

	if (running)
		return running;
	uname(&kernel);
	for (size_t i = 0; i < ARRAY_SIZE(ports); i++)
		for (const char *const *glob = ports[i]->machines; *glob; glob++)
			if (!fnmatch(*glob, kernel.machine, 0))
				running = ports[i];
	if (!running)
		die("xtrace has no port to %s, so it can only read recordings here",
		    kernel.machine);
	return running;
}

const struct arch *arch_default(void)
{
	return &x86_arch;
}

const char *arch_clock_name(const struct arch *arch, enum xtrace_clock clock)
{
	if (clock < XTRACE_CLOCK_MONO)
		return arch->clocks[clock];
	return clock == XTRACE_CLOCK_MONO ? "mono" : NULL;
}
