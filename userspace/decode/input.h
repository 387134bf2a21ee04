/* SPDX-License-Identifier: GPL-2.0 */
/* Opens whatever -i names, by what it holds. */
#ifndef XTRACE_DECODE_INPUT_H
#define XTRACE_DECODE_INPUT_H

#include "file/source.h"

/* @path may be "-" or a pipe. @instr_map may be NULL. Returns NULL after a message. */
struct source *input_open(const char *path, const char *instr_map);

/*
 * A recording and the XRay logs of the same run, in any order, as one source. The logs take
 * @instr_maps in turn, and the last of those serves the rest. Both lists end with NULL. Sets
 * @recording to the one of @paths that is no log. Returns NULL after a message.
 */
struct source *input_open_joined(const char *const *paths, const char *const *instr_maps,
				 const char **recording);

#endif
