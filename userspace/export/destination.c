// SPDX-License-Identifier: GPL-2.0
#include "export/destination.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/message.h"
#include "base/outfile.h"
#include "decode/xray/log.h"
#include "file/reader.h"

static bool is_input(const struct stat *file, const char *input)
{
	struct stat status;

	if (strcmp(input, "-") ? stat(input, &status) : fstat(STDIN_FILENO, &status))
		return false;
	return status.st_dev == file->st_dev && status.st_ino == file->st_ino;
}

static bool is_recording(const char *path, bool replaces_logs)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool recognised = fd >= 0 &&
			  (reader_recognises(fd) || (!replaces_logs && xray_log_recognises(fd)));

	if (fd >= 0)
		close(fd);
	return recognised;
}

void destination_check(const char *path, const char *const *inputs, const char *const *instr_maps,
		       bool replaces_logs)
{
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size)
		return;
	for (; *inputs; inputs++)
		if (is_input(&status, *inputs))
			die("%s is the recording itself; give -o another name", path);
	for (; *instr_maps; instr_maps++)
		if (is_input(&status, *instr_maps))
			die("%s is the map that is being read; give -o another name", path);
	if (is_recording(path, replaces_logs))
		die("%s is a recording, which the export would replace; give -o another name",
		    path);
}

static ssize_t write_gzip(void *file, const char *data, size_t size)
{
	return (ssize_t)gzfwrite(data, 1, size, file);
}

static int close_gzip(void *file)
{
	return gzclose(file) == Z_OK ? 0 : EOF;
}

FILE *destination_open(const char *path, bool gzip)
{
	static const cookie_io_functions_t functions = { .write = write_gzip, .close = close_gzip };
	int fd = outfile_create(path);
	gzFile compressed = gzip ? gzdopen(fd, "wb") : NULL;
	FILE *out = compressed ? fopencookie(compressed, "w", functions) : fdopen(fd, "w");

	if (!out || (gzip && !compressed))
		die("out of memory");
	return out;
}

void destination_close(FILE *out, const char *path)
{
	if (ferror(out) || fclose(out))
		die("cannot write %s: %m", path);
}
