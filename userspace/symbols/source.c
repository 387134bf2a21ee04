// SPDX-License-Identifier: GPL-2.0
/* Finding the file that holds each module's debug information. */
#include "symbols/source.h"

#include <fts.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/memory.h"
#include "symbols/debug_file.h"
#include "symbols/modules.h"

struct candidate {
	char *module, *path;
	bool given;
};

struct module_sources {
	char *module;
	char *recorded;		 /* the build id that a recording has of it, or "" */
	struct debug_file *file; /* NULL if none was found */
};

static struct candidate *candidates;
static struct module_sources *modules;
static size_t nr_candidates, nr_modules;
static char *recorded_release;

static void add_candidates(const char *path, bool given)
{
	FTS *tree = fts_open((char *[]){ (char *)path, NULL },
			     FTS_COMFOLLOW | FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	const FTSENT *entry;

	if (!tree)
		return;
	while ((entry = fts_read(tree))) {
		const char *name = basename(entry->fts_path);
		char *module;

		if (entry->fts_info != FTS_F && entry->fts_info != FTS_NSOK)
			continue;
		module = module_of_file(name);
		if (!module && (entry->fts_level == FTS_ROOTLEVEL || !strcmp(name, CORE_MODULE)))
			module = xstrdup(CORE_MODULE);
		if (module)
			*ARRAY_APPEND(candidates, nr_candidates) =
				(struct candidate){ module, xstrdup(entry->fts_path), given };
	}
	fts_close(tree);
}

void source_add_path(const char *path)
{
	if (access(path, R_OK))
		die("cannot read %s: %m", path);
	add_candidates(path, true);
}

void source_set_release(const char *release)
{
	free(recorded_release);
	recorded_release = xstrdup(release);
}

static void add_indexed(const char *release, const char *module)
{
	const struct installed_modules *installed = modules_installed(release);

	for (size_t i = 0; i < installed->count; i++) {
		char *path;

		if (strcmp(installed->items[i].name, module) != 0)
			continue;
		path = installed_module_path(installed, &installed->items[i]);
		if (path)
			*ARRAY_APPEND(candidates, nr_candidates) =
				(struct candidate){ installed->items[i].name, path, false };
	}
}

static void add_installed(const char *module)
{
	static const char *const places[][2] = {
		{ "/usr/lib/debug/boot/vmlinux-", "" },
		{ "/usr/lib/debug/lib/modules/", "" },
		{ "/lib/modules/", "/build/vmlinux" },
	};
	struct utsname running;
	const char *release;

	uname(&running);
	release = recorded_release ?: running.release;
	if (!*release || *release == '.' || strchr(release, '/'))
		return;
	for (size_t i = 0; !nr_modules && i < ARRAY_SIZE(places); i++) {
		char *path = xasprintf("%s%s%s", places[i][0], release, places[i][1]);

		add_candidates(path, false);
		free(path);
	}
	if (strcmp(module, CORE_MODULE) != 0)
		add_indexed(release, module);
}

static bool is_other_build(const struct debug_file *file, const char *wanted)
{
	size_t size;
	const void *id = debug_file_build_id(file, &size);
	char *own = build_id_text(id, size);
	bool other = own && wanted && strcmp(own, wanted) != 0;

	free(own);
	return other;
}

static struct debug_file *open_module(const char *module, const char *build_id)
{
	for (size_t i = 0; i < nr_candidates; i++) {
		const struct candidate *candidate = &candidates[i];
		const char *problem = NULL;
		struct debug_file *file;

		if (strcmp(candidate->module, module) != 0)
			continue;
		file = debug_file_open(candidate->path, &problem);
		if (file && !is_other_build(file, build_id)) {
			/* In vmlinux, the functions' offsets tell another build. */
			if (!build_id && recorded_release && strcmp(module, CORE_MODULE) != 0)
				note("the recording has no build id to check %s against",
				     candidate->path);
			return file;
		}
		if (file && (candidate->given || recorded_release))
			warning("cannot use %s: it is not the build that %s", candidate->path,
				recorded_release ? "was recorded" : "is running");
		else if (candidate->given)
			warning("cannot use %s: %s", candidate->path, problem);
		debug_file_close(file);
	}
	return NULL;
}

static struct debug_file *file_of(const struct symbol *symbol)
{
	const char *module = symbol->module ?: CORE_MODULE, *recorded = symbol->build_id ?: "";
	struct module_sources *found = NULL;
	char *running;

	for (size_t i = nr_modules; i-- && !found;)
		if (!strcmp(modules[i].module, module) && !strcmp(modules[i].recorded, recorded))
			found = &modules[i];
	if (!found) {
		add_installed(module);
		running = recorded_release ? NULL : module_build_id(module);
		found = ARRAY_APPEND(modules, nr_modules);
		*found =
			(struct module_sources){ xstrdup(module), xstrdup(recorded),
						 open_module(module, running ?: symbol->build_id) };
		free(running);
	}
	return found->file;
}

const struct source_line *source_find(const struct symbol *symbol)
{
	struct debug_file *file = file_of(symbol);

	return file ? debug_file_find(file, symbol) : NULL;
}

struct signature source_signature(const struct symbol *symbol)
{
	const char *name = symbol->names[0];
	struct debug_file *file = name[name_stem_length(name)] ? NULL : file_of(symbol);

	return file ? debug_file_signature(file, symbol) : (struct signature){};
}

struct signature source_type(const struct symbol *function, unsigned int kind, const char *name,
			     bool anywhere)
{
	struct debug_file *file = file_of(function);
	struct signature type = {};

	if (file)
		type = debug_file_type(file, anywhere ? NULL : function, kind, name);
	file = type.id ? NULL : file_of(&(struct symbol){ .module = CORE_MODULE });
	return file ? debug_file_type(file, NULL, kind, name) : type;
}
