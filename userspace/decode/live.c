// SPDX-License-Identifier: GPL-2.0
#include "decode/live.h"

#include <string.h>
#include <utlist.h>

#include "base/memory.h"
#include "file/builder.h"

struct queued {
	struct queued *prev, *next;
	uint64_t chunk[];
};

struct live_strand {
	uint32_t cpu;
	struct queued *queue;
	struct queued *reading;
	struct live_strand *next;
};

struct live {
	struct source source;
	struct live_strand *strands;
};

static struct live *live_of(struct source *source)
{
	return container_of(source, struct live, source);
}

static void *open_strand(struct source *source, unsigned int index)
{
	struct live_strand *strand = live_of(source)->strands;

	while (index--)
		strand = strand->next;
	return strand;
}

static const struct xtrace_chunk *next_chunk(struct source *source, void *cursor)
{
	struct live_strand *strand = cursor;

	(void)source;
	free(strand->reading);
	strand->reading = strand->queue;
	if (!strand->reading)
		return NULL;
	DL_DELETE(strand->queue, strand->reading);
	return (const struct xtrace_chunk *)strand->reading->chunk;
}

static void close_strand(struct source *source, void *cursor)
{
	while (next_chunk(source, cursor))
		;
}

static void close_live(struct source *source)
{
	struct live *live = live_of(source);
	struct live_strand *strand, *next;

	LL_FOREACH_SAFE(live->strands, strand, next) {
		close_strand(source, strand);
		free(strand);
	}
	free(live);
}

struct source *live_open(struct recording *recording)
{
	static const struct source_ops ops = { open_strand, next_chunk, close_strand, close_live };
	struct live *live = xcalloc(1, sizeof(*live));

	live->source.ops = &ops;
	live->source.recording = recording;
	return &live->source;
}

static bool is_sound(const struct xtrace_chunk *chunk)
{
	const struct xtrace_record *record = chunk->records;

	if (!chunk_size_is_sound(chunk))
		return false;
	while (record < chunk_end(chunk) &&
	       payload_slots(record) < (size_t)(chunk_end(chunk) - record))
		record += 1 + payload_slots(record);
	return record == chunk_end(chunk);
}

void live_add_chunk(struct source *source, const struct xtrace_chunk *chunk)
{
	struct live *live = live_of(source);
	struct live_strand *strand;
	struct queued *queued;

	if (!is_sound(chunk)) {
		source_damaged(source, "malformed in a chunk of CPU %u", chunk->cpu);
		return;
	}
	LL_SEARCH_SCALAR(live->strands, strand, cpu, chunk->cpu);
	if (!strand) {
		strand = xcalloc(1, sizeof(*strand));
		strand->cpu = chunk->cpu;
		LL_APPEND(live->strands, strand);
		source->nr_strands++;
	}
	queued = xmalloc(sizeof(*queued) + chunk->size);
	memcpy(queued->chunk, chunk, chunk->size);
	DL_APPEND(strand->queue, queued);
}
