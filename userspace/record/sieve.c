// SPDX-License-Identifier: GPL-2.0
#include "record/sieve.h"

#include <string.h>

#include "base/memory.h"
#include "base/parse.h"
#include "file/builder.h"

#define MAX_DEPTH (XTRACE_CHUNK_SIZE / XTRACE_SLOT_SIZE)
#define NR_JUMPS 1021
#define PSEC_PER_NSEC 1000

struct open_call {
	struct xtrace_record *first; /* of its records in the new chunk */
	struct xtrace_record *omitted_before;
	struct xtrace_record entry;
	bool jumped, tail_called;
	bool ends_another; /* a call that stays may have jumped to it */
};

struct strand {
	uint64_t next_sequence;	 /* of the chunks that come */
	struct xtrace_task task; /* as of the last record */
	struct open_call open[MAX_DEPTH];
	size_t depth;
	struct xtrace_record *omitted; /* the last record, if it is an OMITTED */
	uint64_t spare_ps;
	uint32_t jumps[NR_JUMPS]; /* by frame, those of TAILs whose callees have yet to begin */
	union chunk_buffer buffer;
};

struct sieve {
	uint64_t ticks;
	uint32_t call_cost_ps;
	sieve_fn *deliver;
	void *context;
	struct strand **strands; /* by CPU */
	uint32_t nr_strands;
};

struct sieve *sieve_open(const struct recording_info *info, sieve_fn *deliver, void *context)
{
	struct sieve sieve = { multiply_divide(info->min_time, info->clock_hz, 0, NSEC_PER_SEC),
			       info->call_cost_ps, deliver, context };

	return xmemdup(&sieve, sizeof(sieve));
}

static struct xtrace_record *end_of(struct strand *strand)
{
	return (struct xtrace_record *)(strand->buffer.bytes + strand->buffer.chunk.size);
}

static void flush(const struct sieve *sieve, struct strand *strand)
{
	struct xtrace_chunk *chunk = &strand->buffer.chunk;

	if (chunk->size > sizeof(*chunk)) {
		chunk->time = chunk->records[0].time;
		sieve->deliver(sieve->context, chunk);
		chunk->sequence++;
	}
	chunk->size = sizeof(*chunk);
	chunk->task = strand->task;
	strand->depth = 0;
	strand->omitted = NULL;
}

/* The record that a group is about: a COST comes before that, and values after it. */
static const struct xtrace_record *subject_of(const struct xtrace_record *group,
					      const struct xtrace_record *end)
{
	return group + (record_kind(group) == XTRACE_KIND_COST && group + 1 < end);
}

static size_t group_slots(const struct xtrace_record *group, const struct xtrace_record *end)
{
	const struct xtrace_record *record = subject_of(group, end);

	do
		record += 1 + payload_slots(record);
	while (record < end && kind_is_value(record_kind(record)));
	return MIN(record, end) - group;
}

/* There is room, since at least an entry and an exit have just gone. */
static void add_omitted(struct strand *strand, uint64_t ps, uint64_t time)
{
	struct xtrace_record *record = strand->omitted;
	uint64_t ns = MIN((strand->spare_ps + ps) / PSEC_PER_NSEC, UINT32_MAX);

	strand->spare_ps = (strand->spare_ps + ps) % PSEC_PER_NSEC;
	if (!record || record + 1 != end_of(strand) || record->value + ns > UINT32_MAX) {
		record = strand->omitted = end_of(strand);
		*record = (struct xtrace_record){ sized_tag(XTRACE_KIND_OMITTED, 0, 0), 0, time };
		strand->buffer.chunk.size += sizeof(*record);
	}
	record->value += ns;
}

/* From @first on, only what is no part of a call stays. */
static void omit(const struct sieve *sieve, struct strand *strand, struct xtrace_record *first,
		 struct xtrace_record *omitted_before, uint64_t time)
{
	struct xtrace_record *end = end_of(strand), *kept = first;
	uint64_t ps = 0;

	for (size_t slots; first < end; first += slots) {
		unsigned int kind = record_kind(subject_of(first, end));

		slots = group_slots(first, end);
		if (record_kind(first) == XTRACE_KIND_COST)
			ps += PSEC_PER_NSEC * (uint64_t)((first->value & XTRACE_COST_MAX) +
							 (first->value >> XTRACE_COST_SHIFT));
		if (kind == XTRACE_KIND_ENTRY)
			ps += sieve->call_cost_ps;
		else if (kind == XTRACE_KIND_OMITTED)
			ps += PSEC_PER_NSEC * (uint64_t)first->value;
		else if (kind >= XTRACE_KIND_SIZED)
			kept = (struct xtrace_record *)memmove(kept, first, slots * sizeof(*kept)) +
			       slots;
	}
	strand->buffer.chunk.size -= (end - kept) * sizeof(*kept);
	strand->omitted = omitted_before;
	add_omitted(strand, ps, time);
}

static uint32_t *jump_at(struct strand *strand, uint32_t frame)
{
	return &strand->jumps[frame / sizeof(uint64_t) % NR_JUMPS];
}

static void begin_call(struct strand *strand, struct xtrace_record *first,
		       const struct xtrace_record *entry)
{
	const struct open_call *top = strand->depth ? &strand->open[strand->depth - 1] : NULL;

	strand->open[strand->depth++] = (struct open_call){
		.first = first,
		.omitted_before = strand->omitted,
		.entry = *entry,
		.tail_called = top && top->jumped && top->entry.value == entry->value,
		.ends_another = *jump_at(strand, entry->value) == entry->value,
	};
	if (*jump_at(strand, entry->value) == entry->value)
		*jump_at(strand, entry->value) = 0;
}

/* Where the records do not fit, the calls that are open stay, for the reader to judge. */
static void end_call(const struct sieve *sieve, struct strand *strand,
		     const struct xtrace_record *record)
{
	struct open_call *top = strand->depth ? &strand->open[strand->depth - 1] : NULL;
	unsigned int kind = record_kind(record);

	if (!top || top->entry.tag != (record->tag & XTRACE_ID_MASK) ||
	    top->entry.value != record->value || kind == XTRACE_KIND_ABANDON) {
		strand->depth = 0;
	} else if (kind == XTRACE_KIND_TAIL) {
		top->jumped = true;
	} else if (kind != XTRACE_KIND_TAIL_HOOKED) {
		while (top->tail_called)
			top--;
		strand->depth = top - strand->open;
		if (record->time - top->entry.time < sieve->ticks && !top->ends_another)
			omit(sieve, strand, top->first, top->omitted_before, record->time);
	}
}

static void take_group(const struct sieve *sieve, struct strand *strand,
		       const struct xtrace_record *group, size_t slots)
{
	const struct xtrace_record *record = subject_of(group, group + slots);
	unsigned int kind = record_kind(record);
	struct xtrace_record *first;

	if (chunk_free_slots(&strand->buffer.chunk) < slots)
		flush(sieve, strand);
	first = memcpy(end_of(strand), group, slots * sizeof(*group));
	strand->buffer.chunk.size += slots * sizeof(*group);

	if (kind == XTRACE_KIND_ENTRY)
		begin_call(strand, first, record);
	else if (kind <= XTRACE_KIND_ABANDON)
		end_call(sieve, strand, record);
	else if (kind == XTRACE_KIND_TASK &&
		 payload_slots(record) * sizeof(*record) >= sizeof(strand->task))
		memcpy(&strand->task, record + 1, sizeof(strand->task));
	else if (kind == XTRACE_KIND_LEAVE)
		strand->task = (struct xtrace_task){};
	if (kind == XTRACE_KIND_TASK || kind == XTRACE_KIND_LEAVE)
		strand->depth = 0;
	if (kind == XTRACE_KIND_TAIL)
		*jump_at(strand, record->value) = record->value;
}

void sieve_add(struct sieve *sieve, const struct xtrace_chunk *chunk)
{
	const struct xtrace_record *end = chunk_end(chunk);
	struct strand *strand;

	sieve->strands = id_table_reach(sieve->strands, &sieve->nr_strands, chunk->cpu,
					sizeof(void *));
	strand = sieve->strands[chunk->cpu];
	if (!strand) {
		strand = sieve->strands[chunk->cpu] = xcalloc(1, sizeof(*strand));
		chunk_begin(&strand->buffer, chunk);
	} else if (chunk->sequence != strand->next_sequence ||
		   chunk->lost != strand->buffer.chunk.lost) {
		flush(sieve, strand);
		strand->buffer.chunk.sequence += chunk->sequence != strand->next_sequence;
		strand->buffer.chunk.lost = chunk->lost;
		strand->buffer.chunk.task = chunk->task;
	}
	strand->next_sequence = chunk->sequence + 1;
	strand->task = chunk->task;
	for (const struct xtrace_record *group = chunk->records; group < end;
	     group += group_slots(group, end))
		take_group(sieve, strand, group, group_slots(group, end));
}

void sieve_flush(struct sieve *sieve)
{
	for (uint32_t cpu = 0; cpu < sieve->nr_strands; cpu++)
		if (sieve->strands[cpu])
			flush(sieve, sieve->strands[cpu]);
}

void sieve_close(struct sieve *sieve)
{
	sieve_flush(sieve);
	for (uint32_t cpu = 0; cpu < sieve->nr_strands; cpu++)
		free(sieve->strands[cpu]);
	free(sieve->strands);
	free(sieve);
}
