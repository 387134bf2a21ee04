/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_CENSUS_H
#define XTRACE_RECORDING_CENSUS_H

#include "recording/sample.h"
#include "recording/writer.h"
#include "sled/function.h"

#define CENSUS_SIZE 512

struct recording;

/* The events of one CPU that a recording has filtered out. */
struct census {
	u64 counted;		/* in xtrace_filtered, up to the last period */
	u64 events;		/* in that period */
	unsigned int size;
	struct {
		u32 id : 24;
		u32 weight : 8;
	} seen[CENSUS_SIZE];
};

u64 census_end_period(struct recording *recording);
void census_begin(struct recording *recording);
void census_sample(struct recording *recording, struct sample *sample);
void census_forget(struct recording *recording);

/* For the slow path. */
void census_note(struct writer *writer, const struct function *function, bool shared);

#endif
