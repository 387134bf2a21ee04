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

struct source *input_open(const char *path, const char *instr_map)
{
	int fd = open_seekable(path);

	if (fd < 0)
		return NULL;
	if (reader_recognises(fd)) {
		if (instr_map)
			note("--instr-map is ignored: %s has its own names", path);
		return reader_open(fd, path);
	}
	if (xray_log_recognises(fd))
		return xray_log_open(fd, path, instr_map);
	complain("%s is neither a recording of xtrace's nor an XRay log%s", path,
		 compression_suffix(path) ? "; decompress it, or pipe it into -i -" : "");
	close(fd);
	return NULL;
}
