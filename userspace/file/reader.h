/* SPDX-License-Identifier: GPL-2.0 */
/* Reads xtrace.data (docs/format.md). */
#ifndef XTRACE_FILE_READER_H
#define XTRACE_FILE_READER_H

#include "file/source.h"

/* Whether the file begins as a recording does, as far as it goes. */
bool reader_recognises(int fd);

/* Whether its sections end as those of a finished recording do. It reads only their headers. */
bool reader_finds_end(int fd);

/*
 * Takes over @fd, which must be seekable. A file that is cut short or damaged gives
 * a source with what is whole. One that cannot be read at all gives NULL, after a
 * message that calls it @name.
 */
struct source *reader_open(int fd, const char *name);

#endif
