/* SPDX-License-Identifier: GPL-2.0 */
/* Merges a source's strands into one stream of events, in the order of time and then of strands. */
#ifndef XTRACE_DECODE_STREAM_H
#define XTRACE_DECODE_STREAM_H

#include <sys/param.h>

#include "file/builder.h"
#include "file/source.h"

enum continuity {
	CHUNK_FOLLOWS,
	CHUNK_FIRST, /* its strand logged nothing before it */
	CHUNK_LATE,  /* the first that is left of its strand */
	CHUNK_AFTER_GAP,
};

struct stream_strand {
	const struct xtrace_record *next, *end;
	const struct xtrace_chunk *chunk;
	bool announced;		    /* the beginning of @chunk has been taken */
	enum continuity continuity; /* of @chunk */
	uint64_t newly_lost;	    /* records, just before @chunk */
	uint64_t clock;		    /* the latest of its records so far */
	void *data;		    /* the consumer's */

	/* Private. */
	unsigned int index;
	void *cursor;
	bool begun, dry;
	uint64_t sequence, lost;
};

static inline bool strand_follows_gap(const struct stream_strand *strand)
{
	return strand->continuity == CHUNK_LATE || strand->continuity == CHUNK_AFTER_GAP;
}

/* Whether its records of the stream's present time are missing. */
static inline bool strand_is_in_gap(const struct stream_strand *strand)
{
	return !strand->announced && strand_follows_gap(strand);
}

struct event {
	struct stream_strand *strand;
	const struct xtrace_record *record; /* NULL where the strand's chunk begins */
	uint64_t time;			    /* nanoseconds since the start; it never goes back */
	bool early;			    /* it happened before the start */
};

struct waiting_strand {
	uint64_t clock;
	struct stream_strand *strand;
};

struct stream {
	struct source *source;
	struct timebase timebase;
	uint64_t clock;	  /* of the latest event */
	uint64_t horizon; /* events from this reading of the clock on are held back */
	uint64_t
		skip_before; /* what lies before it may come as outlines; set it before allowing any */

	/* The strand being read, and the latest clock for which it may go on. */
	struct stream_strand *current;
	uint64_t limit;
	struct waiting_strand *heap; /* the others, unless they are dry */
	unsigned int nr_waiting;

	struct stream_strand **strands;
	unsigned int nr_strands;
	struct stream_strand nothing;
};

void stream_open(struct stream *stream, struct source *source);
void stream_close(struct stream *stream);

/* Whether some strand lacks its records of the present time. */
bool stream_is_in_gap(const struct stream *stream);

/* Allows the events before @horizon, and looks again at strands that had run dry. */
void stream_allow(struct stream *stream, uint64_t horizon);

/* For stream_ready(): makes the strand with the oldest event current, if there is one. */
bool stream_turn(struct stream *stream);

/* Makes the strand with the next event current. False at the horizon, and when no strand has more. */
static inline bool stream_ready(struct stream *stream)
{
	const struct stream_strand *strand = stream->current;

	return (strand->next != strand->end &&
		MAX(strand->next->time, strand->clock) <= stream->limit) ||
	       stream_turn(stream);
}

/* Only after stream_ready(). @event is good until the next of those. */
static inline void stream_take(struct stream *stream, struct event *event)
{
	struct stream_strand *strand = stream->current;
	uint64_t clock;

	if (strand->announced) {
		event->record = strand->next;
		clock = strand->next->time;
		strand->next += 1 + payload_slots(strand->next);
	} else {
		event->record = NULL;
		clock = chunk_time(strand->chunk);
		strand->announced = true;
	}
	strand->clock = MAX(strand->clock, clock);
	stream->clock = MAX(stream->clock, strand->clock);
	event->strand = strand;
	event->early = strand->clock < stream->timebase.origin;
	event->time = timebase_convert(&stream->timebase, stream->clock);
}

#endif
