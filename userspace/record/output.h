/* SPDX-License-Identifier: GPL-2.0 */
/* The file that a recording goes to. "-" is standard output. */
#ifndef XTRACE_RECORD_OUTPUT_H
#define XTRACE_RECORD_OUTPUT_H

#include "file/writer.h"

#define DEFAULT_OUTPUT "xtrace.data"

struct output {
	const char *path;
	int fd;
	struct writer *writer;
	int error;	       /* the first, as an errno; from then on nothing is written */
	uint64_t calls, bytes; /* as of the last flush */
};

bool output_is_stdout(const char *path);
/* Ends the program if @path cannot be written. It changes nothing. */
void output_check(const char *path);
/* Keeps a file of that name, as record/earlier.h says. */
void output_open(struct output *output, const char *path, const struct recording *recording);
void output_add(struct output *output, const struct xtrace_chunk *chunk);
void output_flush(struct output *output);
/* Returns false, having said why, if anything could not be written. */
bool output_close(struct output *output);

#endif
