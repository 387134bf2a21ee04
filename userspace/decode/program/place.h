/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_DECODE_PROGRAM_PLACE_H
#define XTRACE_DECODE_PROGRAM_PLACE_H

#include "decode/program/log.h"
#include "decode/program/placed.h"

/*
 * Goes through @kernel once, and fills in @placed and what each log says of placing. Returns
 * false, after a message, if two logs have the same thread. Either way @placed is to be freed.
 */
bool place_logs(struct placed *placed, struct source *kernel, struct program_log *logs,
		size_t nr_logs);

#endif
