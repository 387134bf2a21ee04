/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A patched function also slows the tasks that a recording does not watch. The trampolines count
 * those events, but not by function. When they cost too much, the budget takes a census: each
 * CPU sends its next few to the slow path, which notes their functions.
 */
#ifndef XTRACE_LOG_CENSUS_H
#define XTRACE_LOG_CENSUS_H

#include "log/probe.h"
#include "log/writer.h"

#define CENSUS_SIZE 512

struct census {
	u64 counted;		/* in xtrace_filtered, up to the budget's last period */
	u64 events;		/* in that period */
	unsigned int size;
	struct {
		u32 id : 24;
		u32 weight : 8;
	} seen[CENSUS_SIZE];
};

void xtrace_census_note(struct writer *writer, const struct tracee *tracee, bool shared);

#endif
