/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_FILE_GAPS_H
#define XTRACE_FILE_GAPS_H

#include "file/recording.h"

/* Warns of what a recording lacks, each with the remedy for its cause. @buffer_size may be 0. */
void recording_warn_of_gaps(const struct recording *recording, uint64_t buffer_size);

#endif
