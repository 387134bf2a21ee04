/* SPDX-License-Identifier: GPL-2.0 */
/* The modules that a kernel has on disk, and the builds of those that are loaded. */
#ifndef XTRACE_SYMBOLS_MODULES_H
#define XTRACE_SYMBOLS_MODULES_H

#include <stdbool.h>
#include <stddef.h>

struct installed_module {
	char *name;
	bool built_in;
	char *path; /* private */
};

struct installed_modules {
	struct installed_module *items;
	size_t count;
	struct kmod_ctx *kmod; /* private */
};

/* Of the kernel @release, or for NULL of the running one. They are read once, and never freed. */
const struct installed_modules *modules_installed(const char *release);

/* For the caller to free; NULL if it has no file. */
char *installed_module_path(const struct installed_modules *modules,
			    const struct installed_module *module);

/* "dm-mod.ko.xz" is dm_mod; NULL if the name is not a module's. The caller frees it. */
char *module_of_file(const char *name);

/* In hex, for the caller to free. Of a loaded module or of CORE_MODULE; NULL if it has none. */
char *module_build_id(const char *module);
char *build_id_text(const unsigned char *id, size_t size);

#endif
