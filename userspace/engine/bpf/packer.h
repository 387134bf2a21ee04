/* SPDX-License-Identifier: GPL-2.0 */
/* Reads one CPU's ring, and packs its records into chunks. */
#ifndef XTRACE_ENGINE_BPF_PACKER_H
#define XTRACE_ENGINE_BPF_PACKER_H

#include "engine/bpf/kernel/shared.h"
#include "engine/engine.h"
#include "file/builder.h"

#define MAX_INTERRUPT_CALLS 256

/* What all of a recording's packers have in common. */
struct packer_source {
	size_t ring_size;
	uint32_t stack_size;
	/* Whether an exit program may have been skipped between two times. */
	bool (*exits_missed)(struct packer_source *source, uint64_t from, uint64_t to);
	/* By id, the functions whose calls cost @kprobe_cost more, as a COST record holds it. */
	const bool *kprobed;
	uint32_t kprobe_cost;
};

struct packer {
	struct packer_source *source;
	struct ring *ring;

	/* Private. */
	struct xtrace_task task; /* key 0 if none is being watched */
	uint64_t run_start;
	uint64_t call_time;
	uint32_t stack;
	uint32_t level; /* of interrupts, counted from wherever the run began */
	uint32_t nr_open;
	struct {
		uint32_t id, frame, level;
	} open[MAX_INTERRUPT_CALLS]; /* the calls that are open on an interrupt's stack */
	union chunk_buffer buffer;
};

void packer_init(struct packer *packer, struct packer_source *source, struct ring *ring,
		 unsigned int cpu);
/* Takes what is in the ring now. Returns false if it stopped at a record still being written. */
bool packer_read(struct packer *packer, struct engine_sink *sink);
/* Delivers the chunk that is part full. */
void packer_flush(struct packer *packer, struct engine_sink *sink);

#endif
