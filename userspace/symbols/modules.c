// SPDX-License-Identifier: GPL-2.0
#include "symbols/modules.h"

#include <elf.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>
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

/* Reading depmod's index spares a walk through thousands of files. */
static void read_index(struct installed_modules *modules, const char *release, bool built_in)
{
	char *index = xasprintf("/lib/modules/%s/modules.%s", release,
				built_in ? "builtin" : "dep");
	FILE *file = fopen(index, "re");
	char *line = NULL;
	size_t size = 0;

	free(index);
	if (!file)
		return;
	while (getline(&line, &size, file) > 0) {
		char *name;

		line[strcspn(line, ":\n")] = '\0';
		name = module_of_file(basename(line));
		if (name)
			*ARRAY_APPEND(modules->items, modules->count) = (struct installed_module){
				name,
				built_in ? NULL : xasprintf("/lib/modules/%s/%s", release, line)
			};
	}
	free(line);
	fclose(file);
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
				*ARRAY_APPEND(modules->items, modules->count) =
					(struct installed_module){ name,
								   xstrdup(found.gl_pathv[i]) };
		}
		globfree(&found);
	}
	free(pattern);
}

const struct installed_modules *modules_installed(const char *release)
{
	static struct installed_modules modules;
	static bool known;
	struct utsname running;

	if (!known) {
		uname(&running);
		read_index(&modules, release ?: running.release, false);
		read_index(&modules, release ?: running.release, true);
		add_unindexed(&modules, release ?: running.release);
		known = true;
	}
	return &modules;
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
	Elf64_Nhdr note;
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
