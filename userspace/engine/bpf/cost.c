// SPDX-License-Identifier: GPL-2.0
/* The recorder times a trivial system call of its own, without hooks and with them. */
#include "engine/bpf/cost.h"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/memory.h"
#include "engine/bpf/packer.h"

#define ROUNDS 16
#define CALLS 20 /* in a round, which the smallest ring holds with every function on */
#define PSEC_PER_NSEC 1000

/* What was logged in one round. Other hooked functions may lie on the system call's way. */
struct round {
	struct engine_sink sink;
	const bool *kprobed; /* NULL unless it is kprobes that are being measured */
	uint64_t start, end;
	uint64_t measured, others; /* calls */
	uint64_t shortest;	   /* of the first kind, from entry to exit */
};

static void count_chunk(struct engine_sink *sink, const struct xtrace_chunk *chunk)
{
	struct round *round = container_of(sink, struct round, sink);
	const struct xtrace_record *entry = NULL;

	for (const struct xtrace_record *record = chunk->records; record < chunk_end(chunk);
	     record += 1 + payload_slots(record)) {
		uint32_t id = record->tag & XTRACE_ID_MASK;

		if (record_kind(record) > XTRACE_KIND_EXIT || record->time < round->start ||
		    record->time > round->end)
			continue;
		if (round->kprobed && !round->kprobed[id]) {
			round->others += record_kind(record) == XTRACE_KIND_ENTRY;
		} else if (record_kind(record) == XTRACE_KIND_ENTRY) {
			round->measured++;
			entry = record;
		} else if (entry && entry->tag == id) {
			round->shortest = MIN(round->shortest, record->time - entry->time);
		}
	}
}

static bool never(struct packer_source *source, uint64_t from, uint64_t to)
{
	(void)source, (void)from, (void)to;
	return false;
}

static void empty_rings(const struct programs *programs, struct round *round)
{
	struct packer_source source = { .ring_size = programs->ring_size,
					.stack_size = programs->state->stack_size,
					.exits_missed = never };
	struct packer *packer = xmalloc(sizeof(*packer));

	for (unsigned int cpu = 0; cpu < programs->nr_rings; cpu++) {
		packer_init(packer, &source, programs_ring(programs, cpu), cpu);
		packer_read(packer, &round->sink);
		packer_flush(packer, &round->sink);
		packer->ring->lost = 0;
	}
	free(packer);
}

static struct round run_round(const struct programs *programs, const bool *kprobed)
{
	struct round round = { .sink.chunk = count_chunk,
			       .kprobed = kprobed,
			       .shortest = UINT64_MAX };

	round.start = programs_now(programs);
	for (int call = 0; call < CALLS; call++)
		syscall(SYS_sched_get_priority_max, SCHED_OTHER);
	round.end = programs_now(programs);
	empty_rings(programs, &round);
	return round;
}

/* By the round that was disturbed least. */
static struct hook_cost measure(const struct programs *programs, const struct hook_costs *costs)
{
	struct hook_cost best = { UINT64_MAX, UINT64_MAX };

	programs_set_phase(programs, PHASE_CALIBRATING);
	for (int i = 0; i < ROUNDS; i++) {
		struct round round = run_round(programs, costs->kprobed);
		uint64_t known = costs->bare_ns * PSEC_PER_NSEC +
				 round.others * costs->trampoline.call;
		uint64_t time = (round.end - round.start) * PSEC_PER_NSEC;

		if (round.measured < CALLS || round.shortest == UINT64_MAX || time < known)
			continue;
		best.call = MIN(best.call, (time - known) / round.measured);
		best.inner = MIN(best.inner, round.shortest * PSEC_PER_NSEC);
	}
	programs_set_phase(programs, PHASE_IDLE);
	empty_rings(programs, &(struct round){ .sink.chunk = count_chunk });

	if (best.call > UINT32_MAX)
		return (struct hook_cost){};
	return (struct hook_cost){ best.call, MIN(best.inner, best.call) };
}

void cost_measure_before(struct hook_costs *costs, const struct hooks *hooks, bool captures,
			 enum hooking hooking)
{
	struct hooks own = { .programs = hooks->programs, .functions = hooks->functions };
	struct catalog_match match;
	char name[64];
	struct choice choice = {};

	*costs = (struct hook_costs){ .bare_ns = UINT64_MAX };
	snprintf(name, sizeof(name), "%ssched_get_priority_max", arch_running()->syscall_prefix);
	if (!catalog_first(hooks->functions->catalog, name, &match) || match.symbol->refused)
		return;
	costs->dummy = choice.symbol = match.symbol;
	for (int i = 0; i < ROUNDS; i++) {
		struct round round = run_round(hooks->programs, NULL);

		costs->bare_ns = MIN(costs->bare_ns, round.end - round.start);
	}
	if (hooking == HOOK_KPROBES)
		return;

	hooks_attach(&own, &(struct choices){ .items = &choice, .count = 1 }, captures, hooking);
	costs->trampoline = measure(hooks->programs, costs);
	hooks_detach(&own);
}

void cost_measure_after(struct hook_costs *costs, const struct hooks *hooks)
{
	if (!hooks->nr_kprobed || !costs->dummy)
		return;
	costs->kprobed = xcalloc(DUMMY_ID + 1, sizeof(*costs->kprobed));
	costs->kprobed[DUMMY_ID] = true;
	for (size_t i = hooks->nr_hooked - hooks->nr_kprobed; i < hooks->nr_hooked; i++)
		costs->kprobed[hooks->hooked[i]->symbol->id] = true;
	costs->kprobe = measure(hooks->programs, costs);
}
