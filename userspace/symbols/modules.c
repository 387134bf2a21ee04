// SPDX-License-Identifier: GPL-2.0
#include "symbols/modules.h"

#include <gelf.h>
#include <glob.h>
#include <libkmod.h>
#include <stdio.h>
#include <string.h>
#include <syslog.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "base/memory.h"
#include "symbols/catalog.h"

char *module_of_file(const char *name)
{
	const char *suffix = strstr(name, ".ko");
	char *module;

	if (!suffix || (suffix[3] && suffix[3] != '.') || *name == '.')
		return NULL;
	module = xstrndup(name, suffix - name);
	for (char *dash = module; (dash = strchr(dash, '-'));)
		*dash = '_';
	return module;
}

/* libkmod can list an index only by printing it: a comment, then a line for each name. */
static char *dump_index(struct kmod_ctx *kmod, enum kmod_index index)
{
	int fd = memfd_create("modules", MFD_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "r");
	char *text = NULL;
	size_t size = 0;

	if (!file)
		die("cannot list the installed modules: %m");
	if (kmod_dump_index(kmod, index, fd) || fseek(file, 0, SEEK_SET) ||
	    getdelim(&text, &size, '\0', file) < 0) {
		free(text);
		text = NULL;
	}
	fclose(file);
	return text;
}

static void add_indexed(struct installed_modules *modules, struct kmod_ctx *kmod,
			enum kmod_index index)
{
	char *text = dump_index(kmod, index), *rest = text, *line;

	while ((line = strsep(&rest, "\n"))) {
		char *name = strsep(&line, " ");

		if (*name && *name != '#')
			*ARRAY_APPEND(modules->items, modules->count) = (struct installed_module){
				.name = xstrdup(name),
				.built_in = index == KMOD_INDEX_MODULES_BUILTIN,
			};
	}
	free(text);
}

/* "make modules_install" puts a module here, and may not have run depmod. */
static void add_unindexed(struct installed_modules *modules, const char *release)
{
	char *pattern = xasprintf("/lib/modules/%s/{,extra/,updates/,updates/*/}*.ko*", release);
	glob_t found;

	if (!glob(pattern, GLOB_BRACE, NULL, &found)) {
		for (size_t i = 0; i < found.gl_pathc; i++) {
			char *name = module_of_file(basename(found.gl_pathv[i]));

			if (name)
				*ARRAY_APPEND(modules->items,
					      modules->count) = (struct installed_module){
					.name = name, .path = xstrdup(found.gl_pathv[i])
				};
		}
		globfree(&found);
	}
	free(pattern);
}

const struct installed_modules *modules_installed(const char *release)
{
	static const char *const no_configuration[] = { NULL };
	static struct installed_modules modules;
	struct utsname running;
	char *directory;

	if (modules.kmod)
		return &modules;
	uname(&running);
	release = release ?: running.release;
	directory = xasprintf("/lib/modules/%s", release);
	modules.kmod = kmod_new(directory, no_configuration);
	if (!modules.kmod)
		die("out of memory");
	free(directory);

	/* A kernel need not have the indexes, so their absence is no error. */
	kmod_set_log_priority(modules.kmod, LOG_CRIT);
	kmod_load_resources(modules.kmod);
	add_indexed(&modules, modules.kmod, KMOD_INDEX_MODULES_DEP);
	add_indexed(&modules, modules.kmod, KMOD_INDEX_MODULES_BUILTIN);
	add_unindexed(&modules, release);
	return &modules;
}

char *installed_module_path(const struct installed_modules *modules,
			    const struct installed_module *module)
{
	struct kmod_module *indexed;
	const char *path;
	char *copy;

	if (module->path)
		return xstrdup(module->path);
	if (module->built_in || kmod_module_new_from_name(modules->kmod, module->name, &indexed))
		return NULL;
	path = kmod_module_get_path(indexed);
	copy = path ? xstrdup(path) : NULL;
	kmod_module_unref(indexed);
	return copy;
}

char *build_id_text(const unsigned char *id, size_t size)
{
	char *text = size ? xcalloc(2 * size + 1, 1) : NULL;

	for (size_t i = 0; i < size; i++)
		sprintf(text + 2 * i, "%02x", id[i]);
	return text;
}

/* The running kernel shows its build id, and each module's, among their ELF notes. */
char *module_build_id(const char *module)
{
	char *path = strcmp(module, CORE_MODULE) ?
			     xasprintf("/sys/module/%s/notes/.note.gnu.build-id", module) :
			     xstrdup("/sys/kernel/notes");
	FILE *file = fopen(path, "re");
	unsigned char notes[4096];
	GElf_Nhdr note;
	size_t size;

	free(path);
	if (!file)
		return NULL;
	size = fread(notes, 1, sizeof(notes), file);
	fclose(file);

	for (size_t at = 0; at + sizeof(note) <= size;) {
		size_t name = at + sizeof(note), id;

		memcpy(&note, notes + at, sizeof(note));
		id = name + roundup((size_t)note.n_namesz, 4);
		at = id + roundup((size_t)note.n_descsz, 4);
		if (at <= size && note.n_type == NT_GNU_BUILD_ID &&
		    note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    !memcmp(notes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)))
			return build_id_text(notes + id, note.n_descsz);
	}
	return NULL;
}
