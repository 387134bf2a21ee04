/* SPDX-License-Identifier: GPL-2.0 */
/* A recording's programs and maps in the kernel: all but what hooks its functions. */
#ifndef XTRACE_ENGINE_BPF_PROGRAMS_H
#define XTRACE_ENGINE_BPF_PROGRAMS_H

#include "engine/bpf/functions.h"
#include "engine/bpf/kernel/shared.h"
#include "engine/engine.h"
#include "recording.skel.h"

struct programs {
	struct recording_bpf *skeleton;
	struct state *state;
	unsigned int nr_rings; /* a ring's index is its CPU's number */
	size_t ring_size;

	/* Private. */
	void *rings;
	uint64_t clock_offset;
	struct bpf_link **vectors;
	size_t nr_vectors;
};

uint64_t programs_default_ring_size(const struct xtrace_config *config, size_t functions);

/* Loads the programs, and has them follow tasks and interrupts. The phase is PHASE_IDLE. */
void programs_open(struct programs *programs, const struct engine_request *request,
		   const struct functions *functions);
void programs_close(struct programs *programs);

struct ring *programs_ring(const struct programs *programs, unsigned int cpu);
/* The time, by the clock of the records. */
uint64_t programs_now(const struct programs *programs);
void programs_set_phase(const struct programs *programs, enum phase phase);
/* Reopens the CPU's ring if it is closed. Does nothing while the CPU is offline. */
void programs_refresh(const struct programs *programs, unsigned int cpu);

#endif
