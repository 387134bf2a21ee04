/* SPDX-License-Identifier: GPL-2.0 */
/* The functions that a recording has given up to keep its overhead budget. */
#ifndef XTRACE_RECORD_DROPPED_H
#define XTRACE_RECORD_DROPPED_H

#include <jansson.h>
#include <xtrace/record.h>

#include "engine/engine.h"
#include "file/recording.h"

struct drop {
	uint64_t time;
	uint32_t id;
};

/* Starts zeroed. */
struct dropped {
	uint32_t *ids; /* in the order that they went */
	size_t count;
	struct drop *told; /* by the engine, whether or not its records still say so */
	size_t nr_told;
	uint64_t oldest; /* the time of the oldest chunk, or 0 */
};

/* Forgets what the chunks so far have held. */
void dropped_begin_file(struct dropped *dropped);
void dropped_free(struct dropped *dropped);
/* Takes note of the chunk's OFF records from @since on. */
void dropped_find(struct dropped *dropped, const struct xtrace_chunk *chunk, uint64_t since);
void dropped_tell(struct dropped *dropped, uint32_t id, uint64_t time);
/*
 * Gives @sink the OFF records that a flight recording has overwritten, or that came before
 * @since, as those of a CPU @strand that does not exist. None is dated before the oldest chunk.
 */
void dropped_restore(struct dropped *dropped, uint64_t since, uint32_t strand,
		     struct engine_sink *sink);
/* Names the first few in a note, if there are any. */
void dropped_say(const struct dropped *dropped, const struct recording *recording);
/* All their names. */
json_t *dropped_json(const struct dropped *dropped, const struct recording *recording);

#endif
