/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A trace's packets, on their way to the file. They form one sequence, in which a name is
 * spelled once, and need not come in the order of time: Perfetto sorts them, and keeps the
 * order of those that have the same time.
 */
#ifndef XTRACE_EXPORT_PERFETTO_PACKETS_H
#define XTRACE_EXPORT_PERFETTO_PACKETS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>

#include "export/perfetto/schema.h"
#include "export/perfetto/wire.h"

struct batch {
	struct wire wire;
	pthread_t compressor;
	bool is_compressing;
};

struct packets {
	struct wire wire; /* the latest packets; the fields of the open one go here */

	/* Private. */
	FILE *out;
	struct batch batches[3]; /* a ring of those that are full */
	size_t nr_batches;
	size_t packet, message; /* where the open ones start */
	uint64_t time;		/* the latest so far */
	struct wire new_names;	/* the open packet's InternedData */
	struct interned *names[INTERNED_ANNOTATION_NAMES + 1];
};

void packets_open(struct packets *packets, FILE *out);
void packets_close(struct packets *packets);

/* Begins a packet, and in it the message that is its @field. */
void packet_begin(struct packets *packets, unsigned int field);
/* The same for a TrackEvent. */
void packet_begin_event(struct packets *packets, uint64_t time, uint64_t track,
			enum event_type type);
void packet_end(struct packets *packets);

/* The number that stands for @name from the open packet on. @table is INTERNED_*. */
uint32_t packet_intern(struct packets *packets, unsigned int table, const char *name);

#endif
