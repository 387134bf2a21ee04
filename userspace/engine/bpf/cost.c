// SPDX-License-Identifier: GPL-2.0
/* The recorder times a trivial system call of its own, without a hook and with one. */
#include "engine/bpf/cost.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "engine/bpf/stream.h"

#define SUBJECT "__x64_sys_getpgrp"
#define ROUNDS 8
#define CALLS 50 /* in a round; the smallest ring holds all rounds */

/* The shortest time from an entry to its exit. */
struct stopwatch {
	struct engine_sink sink;
	uint64_t shortest;
};

static void time_chunk(struct engine_sink *sink, const struct xtrace_chunk *chunk)
{
	struct stopwatch *watch = container_of(sink, struct stopwatch, sink);
	uint64_t entered = 0;

	for (const struct xtrace_record *record = chunk->records; record < chunk_end(chunk);
	     record += 1 + record_slots(record)) {
		if (record_kind(record) == XTRACE_KIND_ENTRY)
			entered = record->time;
		else if (record_kind(record) == XTRACE_KIND_EXIT && entered)
			watch->shortest = MIN(watch->shortest, record->time - entered);
	}
}

static bool never(struct stream_source *source, uint64_t from, uint64_t to)
{
	(void)source, (void)from, (void)to;
	return false;
}

static uint64_t empty_rings(const struct programs *programs)
{
	struct stream_source source = { programs->ring_size, programs->state->stack_size, never };
	struct stopwatch watch = { .sink.chunk = time_chunk, .shortest = UINT64_MAX };
	struct stream *stream = xmalloc(sizeof(*stream));

	for (unsigned int cpu = 0; cpu < programs->nr_rings; cpu++) {
		stream_init(stream, &source, programs_ring(programs, cpu), cpu);
		stream_read(stream, &watch.sink);
		stream_flush(stream, &watch.sink);
		stream->ring->lost = 0;
	}
	free(stream);
	return watch.shortest;
}

/* In picoseconds, of the round that was disturbed least. */
static uint64_t time_subject(void)
{
	uint64_t best = UINT64_MAX;

	for (int round = 0; round < ROUNDS; round++) {
		uint64_t start = monotonic_ns(), time;

		for (int call = 0; call < CALLS; call++)
			syscall(SYS_getpgrp);
		time = monotonic_ns() - start;
		best = MIN(best, time);
	}
	return best * 1000 / CALLS;
}

void cost_measure(const struct programs *programs, const struct functions *functions, bool captures,
		  enum hooking hooking, struct xtrace_info *info)
{
	struct hooks hooks = { .programs = programs, .functions = functions };
	uint64_t bare = time_subject(), hooked, inner;
	struct catalog_match match;
	struct choice choice = {};

	if (!catalog_first(functions->catalog, SUBJECT, &match) || match.symbol->refused)
		return;
	choice.symbol = match.symbol;
	hooks_attach(&hooks, &(struct choices){ .items = &choice, .count = 1 }, captures, hooking);
	programs_set_phase(programs, PHASE_CALIBRATING);
	hooked = time_subject();
	programs_set_phase(programs, PHASE_IDLE);
	hooks_detach(&hooks);

	inner = empty_rings(programs);
	if (inner == UINT64_MAX || hooked < bare)
		return;
	info->call_cost_ps = MIN(hooked - bare, UINT32_MAX);
	info->inner_cost_ps = MIN(inner * 1000, info->call_cost_ps);
}
