/* SPDX-License-Identifier: GPL-2.0 */
/* The files that xtracectl writes. None takes the place of another before it is whole. */
#ifndef XTRACE_BASE_OUTFILE_H
#define XTRACE_BASE_OUTFILE_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Whether @path is written as it is: a device, a pipe or an open descriptor. Any other
 * link is not followed but replaced, since somebody may have planted it for root.
 */
bool outfile_is_special(const char *path);

/* Ends the program if @path cannot be written. It changes nothing. */
void outfile_check(const char *path);

/*
 * A descriptor for what is to become @path at outfile_commit(). If the program ends before
 * that, even by a signal, @path stays as it was. The caller closes it, and checks that.
 */
int outfile_create(const char *path);
void outfile_commit(void);

/* Creates @path at once, which must be special or not exist. */
int outfile_create_now(const char *path);

/* In either case. */
bool has_suffix(const char *path, const char *suffix);

/* ".gz" or the like, if that is how @path ends; else NULL. */
const char *compression_suffix(const char *path);

/* A file with no name, in $TMPDIR. */
FILE *scratch_file(void);
const char *scratch_directory(void);

#endif
