// SPDX-License-Identifier: GPL-2.0
#include "record/earlier.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "file/reader.h"

static char *current, *old, *older;
static bool moved, moved_old;

static bool is_cut_short(const char *path)
{
	int fd = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
	bool cut = fd >= 0 && reader_recognises(fd) && !reader_finds_end(fd);

	if (fd >= 0)
		close(fd);
	return cut;
}

/* Returns false if there is no such file. */
static bool move(const char *from, const char *to)
{
	if (!rename(from, to))
		return true;
	if (errno != ENOENT)
		die("cannot keep %s as %s: %m", from, to);
	return false;
}

/* It may be all that there is of a crash, so it replaces no other. */
static void keep_partial(const char *what)
{
	char *partial = xasprintf("%s.partial", current);

	for (int i = 2; !faccessat(AT_FDCWD, partial, F_OK, AT_SYMLINK_NOFOLLOW); i++) {
		free(partial);
		partial = xasprintf("%s.partial.%d", current, i);
	}
	if (!rename(current, partial))
		note("%s is kept as %s", what, partial);
	free(partial);
}

static void put_back(void)
{
	if (moved) {
		keep_partial("the earlier file has its name back, and what was written");
		rename(old, current);
	}
	if (moved_old)
		rename(older, old);
}

void earlier_move_aside(const char *path)
{
	if (faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW))
		return;
	current = xstrdup(path);
	old = xasprintf("%s.old", path);
	older = xasprintf("%s.older", path);

	/* Its recorder was killed, and had moved a whole one aside. */
	if (is_cut_short(path) && !access(old, F_OK)) {
		keep_partial("the earlier file, which is cut short,");
		return;
	}
	atexit(put_back);
	moved_old = move(old, older);
	moved = move(path, old);
}

void earlier_let_go(void)
{
	if (moved_old)
		unlink(older);
	moved = moved_old = false;
}
