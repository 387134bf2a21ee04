/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_DECODE_PROGRAM_SPLICE_H
#define XTRACE_DECODE_PROGRAM_SPLICE_H

#include "decode/program/placed.h"
#include "file/source.h"

/* The strands of @kernel with the @placed records among their own. It takes over both. */
struct source *splice_open(struct source *kernel, const struct placed *placed);

#endif
