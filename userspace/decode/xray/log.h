/* SPDX-License-Identifier: GPL-2.0 */
/* LLVM XRay's logs as a source: basic mode, flight-recorder mode, and YAML. */
#ifndef XTRACE_DECODE_XRAY_LOG_H
#define XTRACE_DECODE_XRAY_LOG_H

#include "file/source.h"

/* Whether the file begins as such a log does. */
bool xray_log_recognises(int fd);

/*
 * As reader_open(). @instr_map is the binary that wrote the log, for the functions'
 * names, or NULL.
 */
struct source *xray_log_open(int fd, const char *name, const char *instr_map);
/* The same for a log that will be read with a recording, and by the clock of that. */
struct source *xray_log_open_joined(int fd, const char *name, const char *instr_map);

#endif
