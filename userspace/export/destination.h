/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_EXPORT_DESTINATION_H
#define XTRACE_EXPORT_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

/*
 * Ends the program if writing @path would cost a recording or an input. An XRay log counts
 * as a recording, unless the export @replaces_logs, being one itself. The lists end with NULL.
 */
void destination_check(const char *path, const char *const *inputs, const char *const *instr_maps,
		       bool replaces_logs);

/* The earlier file stays until outfile_commit(). Both end the program if they fail. */
FILE *destination_open(const char *path, bool gzip);
void destination_close(FILE *out, const char *path);

#endif
