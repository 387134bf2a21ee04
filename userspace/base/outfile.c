// SPDX-License-Identifier: GPL-2.0
#include "base/outfile.h"

#include <assert.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parse.h"

/* An export and its map. */
#define MAX_PENDING 2

static struct {
	char *path, *temporary;
} pending[MAX_PENDING];
static volatile sig_atomic_t nr_pending;

static bool id_behind_sudo(const char *variable, uint64_t *id)
{
	return !geteuid() && parse_number(getenv(variable) ?: "", id) && *id < UINT32_MAX;
}

static bool is_trusted(uid_t owner)
{
	uint64_t user;

	return !owner || owner == geteuid() || (id_behind_sudo("SUDO_UID", &user) && owner == user);
}

/* A file system without owners refuses, and then anybody can read the file anyway. */
static void give_to_user(int fd)
{
	uint64_t user, group;

	if (!id_behind_sudo("SUDO_UID", &user))
		return;
	if (fchown(fd, user, id_behind_sudo("SUDO_GID", &group) ? group : (gid_t)-1))
		note("the file stays root's: %m");
}

static bool names_a_descriptor(const char *path)
{
	static const char *const places[] = { "/dev/stdout", "/dev/stderr", "/dev/fd/",
					      "/proc/self/fd/" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		if (!strncmp(path, places[i], strlen(places[i])))
			return true;
	return false;
}

bool outfile_is_special(const char *path)
{
	struct stat name, file;

	if (names_a_descriptor(path))
		return true;
	if (lstat(path, &name) || stat(path, &file) || S_ISREG(file.st_mode))
		return false;
	if (!S_ISLNK(name.st_mode) && S_ISFIFO(file.st_mode) && !is_trusted(file.st_uid))
		die("%s is another user's pipe, so they would read what is written", path);
	return !(S_ISLNK(name.st_mode) || S_ISSOCK(name.st_mode)) || is_trusted(name.st_uid);
}

void outfile_check(const char *path)
{
	struct stat status;
	char *copy;

	if (!*path || path[strlen(path) - 1] == '/' ||
	    (!stat(path, &status) && S_ISDIR(status.st_mode)))
		die("cannot write '%s': -o takes a file, not a directory", path);
	copy = xstrdup(path);
	if (access(outfile_is_special(path) ? path : dirname(copy), W_OK))
		die("cannot write %s: %m", path);
	free(copy);
}

/* The name may have been given to a link since it was found to be special. */
static int open_special(const char *path)
{
	struct stat name;
	bool follows = names_a_descriptor(path) ||
		       (!lstat(path, &name) && S_ISLNK(name.st_mode) && is_trusted(name.st_uid));

	return open(path, O_WRONLY | O_CLOEXEC | (follows ? O_TRUNC : O_NOFOLLOW));
}

int outfile_create_now(const char *path)
{
	bool special = outfile_is_special(path);
	int fd = special ? open_special(path) :
			   open(path, O_WRONLY | O_CLOEXEC | O_CREAT | O_EXCL, 0600);

	if (fd < 0)
		die("cannot create %s: %m", path);
	if (!special)
		give_to_user(fd);
	return fd;
}

static void remove_pending(void)
{
	while (nr_pending)
		unlink(pending[--nr_pending].temporary);
}

static void die_of_signal(int number)
{
	remove_pending();
	signal(number, SIG_DFL);
	raise(number);
}

static void remove_pending_at_any_end(void)
{
	static const int fatal[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE };

	atexit(remove_pending);
	for (size_t i = 0; i < ARRAY_SIZE(fatal); i++)
		if (signal(fatal[i], die_of_signal) == SIG_IGN)
			signal(fatal[i], SIG_IGN);
	/* It is better met as a write's error. */
	signal(SIGXFSZ, SIG_IGN);
}

int outfile_create(const char *path)
{
	char *temporary, *copy;
	int fd;

	if (outfile_is_special(path))
		return outfile_create_now(path);
	assert(nr_pending < MAX_PENDING);
	if (!nr_pending)
		remove_pending_at_any_end();

	copy = xstrdup(path);
	temporary = xasprintf("%s/.xtracectl-XXXXXX", dirname(copy));
	free(copy);
	fd = mkostemp(temporary, O_CLOEXEC);
	if (fd < 0)
		die("cannot create %s: %m", path);
	pending[nr_pending].path = xstrdup(path);
	pending[nr_pending].temporary = temporary;
	nr_pending++;
	give_to_user(fd);
	return fd;
}

void outfile_commit(void)
{
	while (nr_pending) {
		int last = nr_pending - 1;

		if (rename(pending[last].temporary, pending[last].path))
			die("cannot replace %s: %m", pending[last].path);
		nr_pending = last;
		free(pending[last].path);
		free(pending[last].temporary);
	}
}

bool has_suffix(const char *path, const char *suffix)
{
	size_t length = strlen(path), suffix_length = strlen(suffix);

	return length >= suffix_length && !strcasecmp(path + length - suffix_length, suffix);
}

const char *compression_suffix(const char *path)
{
	static const char *const suffixes[] = { ".gz", ".zst", ".xz", ".bz2", ".lz4", ".zip" };

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++)
		if (has_suffix(path, suffixes[i]))
			return suffixes[i];
	return NULL;
}

const char *scratch_directory(void)
{
	const char *directory = getenv("TMPDIR");

	return directory && *directory ? directory : P_tmpdir;
}

FILE *scratch_file(void)
{
	char *path = xasprintf("%s/xtracectl-XXXXXX", scratch_directory());
	int fd = mkostemp(path, O_CLOEXEC);
	FILE *file = fd < 0 ? NULL : fdopen(fd, "w+");

	if (!file)
		die("cannot create a temporary file in %s: %m; set TMPDIR", scratch_directory());
	unlink(path);
	free(path);
	return file;
}
