// SPDX-License-Identifier: GPL-2.0
#include "decode/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/outfile.h"
#include "decode/program/join.h"
#include "decode/xray/log.h"
#include "file/reader.h"

/* Reading seeks, and a pipe cannot. Returns the copy, or -1. */
static int copy_to_temporary(int fd)
{
	FILE *copy = scratch_file();
	char buffer[65536];
	ssize_t length;
	int result = -1;

	while ((length = read(fd, buffer, sizeof(buffer))) > 0 && fwrite(buffer, length, 1, copy))
		;
	if (!length && !fflush(copy))
		result = dup(fileno(copy));
	fclose(copy);
	return result;
}

static int open_seekable(const char *path)
{
	int fd = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct stat status;
	int copy;

	if (fd < 0 && errno == ENOENT)
		complain(
			"there is no %s; make one with 'xtracectl record', or name another with -i",
			path);
	else if (fd < 0 && errno == EACCES)
		complain(
			"cannot open %s: %m; a recording is private to whoever made it, until chown or chmod",
			path);
	else if (fd < 0)
		complain("cannot open %s: %m", path);
	if (fd < 0 || fstat(fd, &status) || S_ISREG(status.st_mode))
		return fd;

	if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
		copy = copy_to_temporary(fd);
		if (copy < 0)
			complain("cannot copy %s to a temporary file in %s: %m", path,
				 scratch_directory());
	} else {
		copy = -1;
		complain("%s is a %s, not a recording", path,
			 S_ISDIR(status.st_mode) ? "directory" : "device");
	}
	close(fd);
	return copy;
}

static int open_recognised(const char *path)
{
	int fd = open_seekable(path);

	if (fd < 0 || reader_recognises(fd) || xray_log_recognises(fd))
		return fd;
	complain("%s is neither a recording of xtrace's nor an XRay log%s", path,
		 compression_suffix(path) ? "; decompress it, or pipe it into -i -" : "");
	close(fd);
	return -1;
}

struct source *input_open(const char *path, const char *instr_map)
{
	int fd = open_recognised(path);

	if (fd < 0)
		return NULL;
	if (!reader_recognises(fd))
		return xray_log_open(fd, path, instr_map);
	if (instr_map)
		note("--instr-map is ignored: %s has its own names", path);
	return reader_open(fd, path);
}

static bool add_input(struct joining *joining, const char *path, const char *const *instr_maps)
{
	struct program_log log = { .name = path };
	int fd = open_recognised(path);

	if (fd < 0)
		return false;
	if (reader_recognises(fd)) {
		if (joining->kernel)
			die_usage(
				"both '%s' and '%s' are recordings; only XRay logs can be read with one, and diff compares two",
				joining->name, path);
		joining->name = path;
		joining->kernel = reader_open(fd, path);
		return joining->kernel;
	}
	for (size_t i = 0; i <= joining->nr_logs && instr_maps[i]; i++)
		log.instr_map = instr_maps[i];
	log.source = xray_log_open_joined(fd, path, log.instr_map);
	if (log.source)
		*ARRAY_APPEND(joining->logs, joining->nr_logs) = log;
	return log.source;
}

struct source *input_open_joined(const char *const *paths, const char *const *instr_maps,
				 const char **recording)
{
	struct joining joining = {};
	struct source *source = NULL;
	size_t nr_maps = 0;

	while (*paths && add_input(&joining, *paths, instr_maps))
		paths++;
	while (instr_maps[nr_maps])
		nr_maps++;
	if (!*paths && !joining.kernel)
		die_usage("several XRay logs can be read only with a recording of their run");
	if (!*paths && nr_maps > joining.nr_logs)
		die_usage("--instr-map is given more often than there are logs");
	if (!*paths)
		source = join_logs(&joining);
	*recording = joining.name;
	joining_free(&joining);
	return source;
}
