// SPDX-License-Identifier: GPL-2.0
/* The rings are being written meanwhile. A torn record skews the estimate, and does no more. */
#include <linux/list_sort.h>
#include <linux/time64.h>

#include "base/locks.h"
#include "recording/sample.h"

#define MAX_CHUNKS	8
#define MAX_DEPTH	32

/* A scale is a fixed-point number: how many records each one that is read stands for. */
#define SCALE_ONE	16

void xtrace_sample_init(struct sample *sample, const struct lane *lane)
{
	const struct costs *costs = &lane->costs;
	struct cost hook = costs->leaves_price ? cost_of_value(costs->leaves_price) : costs->hooked;

	lockdep_assert_held(&xtrace_mutex);
	*sample = (struct sample){
		.lane = lane,
		.call_price = lane->info.call_cost_ps,
		.hook_price = max(cost_sum(hook), 0) * PSEC_PER_NSEC,
		.loss_price = cost_sum(costs->idle) * PSEC_PER_NSEC / 2,
		.probes = LIST_HEAD_INIT(sample->probes),
	};
}

void xtrace_sample_clear(struct sample *sample)
{
	struct tally *tally, *next;

	lockdep_assert_held(&xtrace_mutex);
	list_for_each_entry_safe(tally, next, &sample->probes, link)
		*tally = (struct tally){ .link = LIST_HEAD_INIT(tally->link) };
	INIT_LIST_HEAD(&sample->probes);
	sample->cost = 0;
}

/* Returns the tally of function @id, or NULL if the lane has no probe there. */
struct tally *xtrace_sample_add(struct sample *sample, u32 id, u64 cost)
{
	const struct tracee *tracee = tracee_of(id);
	struct probe *probe = tracee ? probe_find(tracee, sample->lane->number) : NULL;

	sample->cost += cost;
	if (!probe)
		return NULL;
	if (list_empty(&probe->tally.link))
		list_add_tail(&probe->tally.link, &sample->probes);
	probe->tally.cost += cost;
	return &probe->tally;
}

static void sample_records(struct sample *sample, const struct xtrace_record *record,
			   const struct xtrace_record *end, u64 scale)
{
	const struct xtrace_record *open[MAX_DEPTH];
	unsigned int depth = 0;
	u64 price = 0;

	for (; record < end; record += 1 + payload_slots(record)) {
		u32 tag = READ_ONCE(record->tag), kind = tag >> XTRACE_KIND_SHIFT;
		struct tally *tally;

		if (kind == XTRACE_KIND_COST)
			price = cost_sum(cost_of_value(record->value)) * PSEC_PER_NSEC;
		if (kind >= XTRACE_KIND_SIZED)
			continue;
		if (kind == XTRACE_KIND_ENTRY)
			price += sample->call_price;
		tally = xtrace_sample_add(sample, tag & XTRACE_ID_MASK, price * scale / SCALE_ONE);
		price = 0;
		if (tally && kind == XTRACE_KIND_TAIL)
			tally->exposure += sample->hook_price * scale / SCALE_ONE;

		if (kind == XTRACE_KIND_ENTRY && depth < MAX_DEPTH)
			open[depth++] = record;
		if (kind != XTRACE_KIND_EXIT && kind != XTRACE_KIND_RETURN)
			continue;
		/* More than one, after tail calls. */
		while (depth && open[depth - 1]->value == record->value) {
			tally = xtrace_sample_add(sample, open[--depth]->tag & XTRACE_ID_MASK, 0);
			if (tally) {
				tally->calls++;
				tally->ticks += (u32)(record->time - open[depth]->time);
			}
		}
	}
}

/* The part of chunk @sequence that is new since @place. */
static unsigned int new_records(const struct ring *ring, u64 sequence,
				const struct sample_place *place,
				const struct xtrace_record **records)
{
	unsigned int slots, old;

	*records = xtrace_ring_peek(ring, sequence, &slots);
	old = sequence == place->chunk ? min(place->slots, slots) : 0;
	*records += old;
	return slots - old;
}

/* Adds what @ring has logged, or lost, since @place, and moves that. @sample may be NULL. */
void xtrace_sample_ring(struct sample *sample, const struct ring *ring, struct sample_place *place)
{
	u64 end = read_count(&ring->opened), lost = read_count(&ring->shared->lost);
	u64 first = max(place->chunk, end - min(end, ring->nr_chunks));
	unsigned int count = end - first, step = DIV_ROUND_UP(count, MAX_CHUNKS), i;
	u64 all = lost - place->lost + (first - place->chunk) * CHUNK_SLOTS, read = 0;
	const struct xtrace_record *records;
	unsigned int slots;

	if (!end)
		return;

	/* A ring that is full has nothing new to show, so its last chunk stands for the losses. */
	if (lost != place->lost)
		place->slots = 0;

	for (i = 0; sample && i < count; i++) {
		slots = new_records(ring, first + i, place, &records);
		all += slots;
		if (i % step == 0)
			read += slots;
	}
	for (i = 0; read && i < count; i += step) {
		slots = new_records(ring, first + i, place, &records);
		sample_records(sample, records, records + slots, div64_u64(all * SCALE_ONE, read));
	}

	/* A record that finds the ring full has been through the slow path. */
	if (sample)
		sample->cost += (lost - place->lost) * sample->loss_price;

	place->chunk = end - 1;
	place->lost = lost;
	xtrace_ring_peek(ring, place->chunk, &place->slots);
}

/* Its cost over the time that a call takes: the higher, the more tracing distorts it. */
static u64 score(const struct tally *tally)
{
	if (!tally->calls)
		return 0;
	return div64_u64(tally->cost + tally->exposure, div_u64(tally->ticks, tally->calls) + 1);
}

static int compare_tallies(void *unused, const struct list_head *left,
			   const struct list_head *right)
{
	const struct tally *a = list_entry(left, const struct tally, link);
	const struct tally *b = list_entry(right, const struct tally, link);

	if (score(a) != score(b))
		return score(a) < score(b);
	return a->cost < b->cost;
}

/* Puts the hottest, shortest functions first. */
void xtrace_sample_rank(struct sample *sample)
{
	list_sort(NULL, &sample->probes, compare_tallies);
}
