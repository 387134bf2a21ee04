// SPDX-License-Identifier: GPL-2.0
#include "record/output.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/outfile.h"
#include "record/earlier.h"

bool output_is_stdout(const char *path)
{
	return !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

void output_check(const char *path)
{
	if (output_is_stdout(path) && isatty(STDOUT_FILENO))
		die_usage("-o %s would write the recording to the terminal", path);
	if (compression_suffix(path))
		die_usage("a recording is compressed in its own way; leave %s out of the name",
			  compression_suffix(path));
	if (!output_is_stdout(path))
		outfile_check(path);
}

static int create(const char *path)
{
	if (output_is_stdout(path))
		return dup(STDOUT_FILENO);
	if (!outfile_is_special(path))
		earlier_move_aside(path);
	return outfile_create_now(path);
}

void output_open(struct output *output, const char *path, const struct recording *recording)
{
	/* Both are better met as a write's error. */
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
	*output = (struct output){ .path = path, .fd = create(path) };
	if (output->fd < 0)
		die("cannot create %s: %m", path);
	output->writer = writer_open(output->fd, recording);
}

static void take_result(struct output *output, int result)
{
	if (!output->error)
		output->error = -result;
}

void output_add(struct output *output, const struct xtrace_chunk *chunk)
{
	take_result(output, writer_add_chunk(output->writer, chunk));
}

void output_flush(struct output *output)
{
	take_result(output, writer_flush(output->writer));
	output->calls = writer_calls(output->writer);
	output->bytes = writer_bytes(output->writer);
}

bool output_close(struct output *output)
{
	struct stat status;

	output_flush(output);
	take_result(output, writer_close(output->writer));
	output->writer = NULL;
	if (!fstat(output->fd, &status) && S_ISREG(status.st_mode))
		output->bytes = status.st_size;
	take_result(output, close(output->fd) ? -errno : 0);
	if (output->error)
		complain(
			"cannot write %s: %s; the recording ends there, and what was written can be read",
			output->path,
			output->error == EINTR ? "nothing reads it" : strerror(output->error));
	else
		earlier_let_go();
	return !output->error;
}
