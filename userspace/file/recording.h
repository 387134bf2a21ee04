/* SPDX-License-Identifier: GPL-2.0 */
/*
 * All that is known of a recording besides its records: what they need to be
 * read on another machine. The recorder fills one in, and the reader gives it back.
 */
#ifndef XTRACE_FILE_RECORDING_H
#define XTRACE_FILE_RECORDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <xtrace/plan.h>

#include "arch/arch.h"
#include "base/arena.h"
#include "base/hash.h"
#include "base/wide.h"

struct recorded_function {
	uint32_t id;
	const char *name;	    /* the one to show */
	const char *module;	    /* NULL stands for "vmlinux", and is stored as that */
	const char *const *aliases; /* its other names, which -f matches too */
	uint32_t nr_aliases;
	uint32_t offset; /* XTRACE_A_OFFSET: tells same-named functions apart */
	uint32_t flags;	 /* XTRACE_FUNCTION_* */
	bool of_program; /* it is no kernel's, but from an XRay log that is read with the recording */
	const char *file; /* in the source, or NULL */
	uint32_t line;
	const char *build_id;		   /* of its module, in hex, or NULL */
	const struct prototype *prototype; /* without one, words are shown raw */
	const struct parameter *values;	   /* of --value, in its VALUES record */
	uint32_t nr_values;
	uint32_t nr_words; /* that such a record must have for those, and the texts, to be right */

	const char *distinct_name, *label; /* kept for view/label.h */
};

/* All that reading depends on of the machine that made a recording. */
struct recording_arch {
	const char *name;   /* as uname() gave it */
	uint32_t word_size; /* the bytes that count of each 64-bit word of a capture: 4 or 8 */
	uint32_t argument_registers, result_registers;
};

struct recording_arch recording_arch_of(const struct arch *arch);

/* What the frames of a recording's calls are. */
enum frames {
	FRAMES_STACK_POINTER, /* but an exit's can be XTRACE_FRAME_SLACK lower */
	FRAMES_OF_HOOK,	      /* where a BPF hook ran, which is the same at both ends */
	FRAMES_MADE_UP,	      /* the log had none */
};

/* Any string may be NULL. An @arch without a word size stands for arch_default(). */
struct recording_info {
	struct recording_arch arch;
	const char *engine; /* "kmod", "bpf", "xray" */
	const char *clock;  /* as in --clock */
	const char *kernel; /* its release */
	const char *host;
	const char *command; /* the recorder's command line */
	uint64_t clock_hz;
	uint64_t start_time;	 /* a reading of the clock; earlier calls are ignored */
	uint64_t start_realtime; /* nanoseconds since 1970, at @start_time */
	uint32_t flags;		 /* XTRACE_RECORD_* */
	uint32_t call_cost_ps;
	uint32_t inner_cost_ps;
	uint32_t max_arguments; /* N of --args=N; 0 for all */
	uint64_t last;		/* the nanoseconds of --last, if that has cut something off */
	uint64_t min_time;	/* the nanoseconds of record --min-time */
};

/* Where a return address of a STACK record lies. */
struct caller {
	uint64_t address;
	const char *name, *module;
	const struct recorded_function *function; /* after recording_adopt_callers() */
	UT_hash_handle hh;
};

struct interrupt_name {
	uint32_t interrupt; /* XTRACE_INTERRUPT() */
	const char *name;
	UT_hash_handle hh;
};

struct recording {
	struct recording_info info;
	uint64_t stop_time; /* a reading of the clock; 0 while it runs */
	uint64_t lost;	    /* records, over all CPUs */

	uint64_t missed;	 /* those of them that larger buffers would not have saved */
	uint64_t unhooked;	 /* calls that found no return hook */
	uint64_t clock_replaced; /* as in struct xtrace_info */

	struct recorded_function **functions; /* by id; NULL where there is none */
	uint32_t nr_ids;
	uint64_t revision; /* grows whenever a function is added or changed */
	/* By number. Their parameters lie in VALUES records, and they have no result. */
	struct recorded_function *tracepoints[XTRACE_MAX_TRACEPOINTS];
	struct caller *callers; /* by address, and listed in the order of their coming */
	struct interrupt_name *interrupts;
	struct obstack arena;
};

struct recording *recording_new(const struct recording_info *info);
void recording_set_info(struct recording *recording, const struct recording_info *info);
enum frames recording_frames(const struct recording *recording);
void recording_free(struct recording *recording);

/* Zeroed memory, and a copy of @text (or NULL), that live as long as the recording. */
void *recording_allocate(struct recording *recording, size_t size);
const char *recording_copy_string(struct recording *recording, const char *text);

/*
 * Copies @function and its strings; its prototype and values must outlive the recording. Ids are
 * below XTRACE_MAX_FUNCTIONS. Adding one again only adds to its flags.
 */
struct recorded_function *recording_add_function(struct recording *recording,
						 const struct recorded_function *function);

void recording_add_tracepoint(struct recording *recording,
			      const struct recorded_function *tracepoint);
void recording_add_caller(struct recording *recording, uint64_t address, const char *name,
			  const char *module);
/* NULL if it is not known. */
const struct caller *recording_caller(const struct recording *recording, uint64_t address);
/* Gives each caller a function: one that was recorded, or else a new one. Only for a file. */
void recording_adopt_callers(struct recording *recording);

void recording_name_interrupt(struct recording *recording, uint32_t interrupt, const char *name);
/* NULL if the recorder did not know it. */
const char *recording_interrupt(const struct recording *recording, uint32_t interrupt);

static inline struct recorded_function *recording_function(const struct recording *recording,
							   uint32_t id)
{
	return id < recording->nr_ids ? recording->functions[id] : NULL;
}

/* The least that a task's kernel stack can be: 16 KiB with 64-bit words, and 8 KiB with 32. */
static inline uint32_t recording_stack_size(const struct recording *recording)
{
	return 2048 * recording->info.arch.word_size;
}

/* Grows a table of @length elements of @size with zeros, until it has one for @id. */
void *id_table_reach(void *table, uint32_t *length, uint32_t id, size_t size);

/* A reading of the recording's clock, as nanoseconds since its start; 0 if it is earlier. */
uint64_t recording_time(const struct recording *recording, uint64_t clock);

/* The same without a division, for a reading that is not earlier. */
struct timebase {
	uint64_t origin;
	uint64_t whole;	   /* nanoseconds a tick */
	uint64_t fraction; /* and this many parts in 2^64 */
};

struct timebase recording_timebase(const struct recording *recording);

static inline uint64_t timebase_convert(const struct timebase *timebase, uint64_t clock)
{
	uint64_t ticks = clock - timebase->origin;

	return ticks * timebase->whole + multiply_high(ticks, timebase->fraction);
}

#endif
