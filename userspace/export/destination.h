/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_EXPORT_DESTINATION_H
#define XTRACE_EXPORT_DESTINATION_H

#include <stdbool.h>
#include <stdio.h>

/* Ends the program if an export to @path could not be written, or would cost a recording. */
void destination_check(const char *path, const char *input);

/* The earlier file stays until destination_close(). Both end the program if they fail. */
FILE *destination_open(const char *path, bool gzip);
void destination_close(FILE *out, const char *path);

#endif
