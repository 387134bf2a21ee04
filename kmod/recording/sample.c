// SPDX-License-Identifier: GPL-2.0
/* The rings are being written meanwhile. A torn record skews the estimate, and does no more. */
#include <linux/hash.h>
#include <linux/sort.h>
#include <linux/time64.h>

#include "recording/sample.h"

#define MAX_CHUNKS	8
#define MAX_DEPTH	32
#define MAX_PROBES	16


/* The records that are read stand for this many times as many, over SCALE_ONE. */
#define SCALE_ONE	16

static struct sampled_function *find(struct sample *sample, u32 id)
{
	unsigned int i, first = hash_32(id, SAMPLE_BITS);

	for (i = first; i < first + MAX_PROBES; i++) {
		struct sampled_function *function = &sample->functions[i % BIT(SAMPLE_BITS)];

		if (!function->id || function->id == id) {
			function->id = id;
			return function;
		}
	}
	return NULL;
}

/* Returns the function's entry, unless there is no room for one. */
struct sampled_function *sample_add(struct sample *sample, u32 id, u64 cost)
{
	struct sampled_function *function = find(sample, id);

	sample->cost += cost;
	if (function)
		function->cost += cost;
	return function;
}

static void sample_records(struct sample *sample, const struct xtrace_record *record,
			   const struct xtrace_record *end, u64 scale)
{
	const struct xtrace_record *open[MAX_DEPTH];
	unsigned int depth = 0;
	u64 price = 0;

	for (; record < end; record += record_slots(record)) {
		u32 tag = READ_ONCE(record->tag), kind = tag >> XTRACE_KIND_SHIFT;
		struct sampled_function *function;

		if (kind == XTRACE_KIND_COST)
			price = ((record->value & XTRACE_COST_MAX) +
				 (record->value >> XTRACE_COST_SHIFT)) * PSEC_PER_NSEC;
		if (kind >= XTRACE_KIND_SIZED)
			continue;
		if (kind == XTRACE_KIND_ENTRY)
			price += sample->call_price;
		function = sample_add(sample, tag & XTRACE_ID_MASK, price * scale / SCALE_ONE);
		price = 0;
		if (function && kind == XTRACE_KIND_TAIL)
			function->exposure += sample->hook_price * scale / SCALE_ONE;

		if (kind == XTRACE_KIND_ENTRY && depth < MAX_DEPTH)
			open[depth++] = record;
		if (kind != XTRACE_KIND_EXIT && kind != XTRACE_KIND_RETURN)
			continue;
		/* More than one, after tail calls. */
		while (depth && open[depth - 1]->value == record->value) {
			function = find(sample, open[--depth]->tag & XTRACE_ID_MASK);
			if (function) {
				function->calls++;
				function->ticks += (u32)(record->time - open[depth]->time);
			}
		}
	}
}

/* The part of chunk @sequence that is new since @place. */
static unsigned int news_in(const struct ring *ring, u64 sequence, const struct sample_place *place,
			    const struct xtrace_record **records)
{
	unsigned int slots, old;

	*records = ring_peek(ring, sequence, &slots);
	old = sequence == place->chunk ? min(place->slots, slots) : 0;
	*records += old;
	return slots - old;
}

/* Adds what @ring has logged, or lost, since @place, and moves that. @sample may be NULL. */
void sample_ring(struct sample *sample, const struct ring *ring, struct sample_place *place)
{
	u64 end = READ_ONCE(ring->opened), lost = READ_ONCE(ring->shared->lost);
	u64 first = max(place->chunk, end - min(end, ring->nr_chunks));
	u64 step = DIV_ROUND_UP(end - first, MAX_CHUNKS), sequence;
	u64 all = lost - place->lost + (first - place->chunk) * CHUNK_SLOTS, read = 0;
	const struct xtrace_record *records;
	unsigned int slots;

	if (!end)
		return;

	/* A ring that is full has nothing new to show, so its last chunk stands for the losses. */
	if (lost != place->lost)
		place->slots = 0;

	for (sequence = first; sample && sequence < end; sequence++) {
		slots = news_in(ring, sequence, place, &records);
		all += slots;
		read += (sequence - first) % step ? 0 : slots;
	}
	for (sequence = first; read && sequence < end; sequence += step) {
		slots = news_in(ring, sequence, place, &records);
		sample_records(sample, records, records + slots, all * SCALE_ONE / read);
	}

	/* A record that finds the ring full has been through the slow path. */
	if (sample)
		sample->cost += (lost - place->lost) * sample->loss_price;

	place->chunk = end - 1;
	place->lost = lost;
	ring_peek(ring, place->chunk, &place->slots);
}

/* Its cost against the time that it takes: the higher, the less is learnt for the money. */
static u64 score(const struct sampled_function *function)
{
	if (!function->calls)
		return 0;
	return (function->cost + function->exposure) / (function->ticks / function->calls + 1);
}

static int compare_functions(const void *left, const void *right)
{
	const struct sampled_function *a = left, *b = right;

	if (score(a) != score(b))
		return score(a) < score(b) ? 1 : -1;
	return (a->cost < b->cost) - (a->cost > b->cost);
}

/* Puts the hottest, shortest functions first, and returns how many there are. */
unsigned int sample_rank(struct sample *sample)
{
	unsigned int i, count = 0;

	for (i = 0; i < ARRAY_SIZE(sample->functions); i++)
		if (sample->functions[i].id)
			sample->functions[count++] = sample->functions[i];
	sort(sample->functions, count, sizeof(*sample->functions), compare_functions, NULL);
	return count;
}
