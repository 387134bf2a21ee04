/* SPDX-License-Identifier: GPL-2.0 */
/* What the BPF programs and xtracectl both know. xtracectl may be a 32-bit program. */
#ifndef XTRACE_ENGINE_BPF_SHARED_H
#define XTRACE_ENGINE_BPF_SHARED_H

#include <xtrace/netlink.h>
#include <xtrace/plan.h>
#include <xtrace/record.h>

/*
 * A CPU's ring is one element of an array map. It holds the records of
 * xtrace/record.h, end to end, and packer.c packs them into chunks.
 *
 * A writer takes its room by advancing @head, and stores its first tag last. The
 * reader waits at a tag of 0, and zeroes what it has read before it advances @tail.
 * What is reserved across the ring's end runs on into RING_SPILL, and the bytes that
 * it would have had at the start stay unused.
 *
 * The first writer to find no room sets RING_CLOSED, and nothing more is logged
 * until the reader has the ring reopened. So a loss has one place in the stream.
 */
#define RING_CLOSED (1ULL << 63)
#define RING_SPILL 8192

struct ring {
	__u64 head; /* in bytes, as is @tail */
	__u64 lost;
	__u32 watched;	    /* the running task's calls are logged */
	__u32 eligible;	    /* they would be, were it inside an --under function */
	__u32 parked;	    /* tasks that were preempted here, perhaps inside a program */
	__u32 moves;	    /* state.moves, when its task was last judged for that reason */
	__u32 irq, softirq; /* the XTRACE_INTERRUPT() of each that is being handled, or 0 */
	__u8 filtered;	    /* -C leaves this CPU out */

	__u64 tail __attribute__((aligned(64)));
	__u8 bytes[] __attribute__((aligned(64)));
};

/*
 * How a ring's records differ from a chunk's:
 *
 *   TASK                 the value is where the task's stack begins
 *   ENTRY                the frame may have FRAME_JUMPED
 *   LEAVE                may have LEAVE_PARKED
 *   ARGS RESULT STRING   have all the slots that they might have needed
 *   STRING               may have STRING_UNREAD
 *   REOPENED             ends a loss. Payload: ring.lost
 */
#define KIND_REOPENED 255
#define LEAVE_PARKED 0x100 /* ring.parked was not 0 */
#define FRAME_JUMPED 1	   /* a hooked call has jumped to it; frames are aligned */
#define STRING_UNREAD 0x200

#define STRING_INDEX_BITS 5

/*
 * What to log of a function: the cookie of its links, which is the BPF engine's probe. With no
 * options, it is just the id.
 */
union hook {
	__u64 cookie;
	struct {
		__u64 id : 20;
		__u64 planned : 1;
		__u64 has_condition : 1;
		__u64 : 2;
		__u64 under : 1;
		__u64 captures : 1;
		__u64 words : 5;
		__u64 result_words : 5;
		__u64 result_string : 1;
		__u64 nr_strings : 3;
		__u64 strings : 20; /* the index of each one's word */
		__u64 length : 4;   /* as in struct xtrace_capture */
	};
};

/* The id of a function that is hooked only to measure what a hook costs. */
#define DUMMY_ID XTRACE_MAX_FUNCTIONS

#define MACHINES_A_CPU 8
#define FUNCTION_PLANS XTRACE_MAX_TRACEPOINTS /* plan_numbers has the tracepoints first */
/* In the pattern of a tracepoint's program, what each copy has its number in place of. */
#define TRACEPOINT_MARK 0x7ace7ace

#define PID_LIMIT (1 << 22) /* the kernel's PID_MAX_LIMIT */

/* Fixed before the programs load, so that the verifier drops what is not needed. */
struct settings {
	__u64 ring_size;   /* a power of two */
	__u64 return_hook; /* where a call that a kprobe has hooked returns to */
	/* The addresses of _stext, high_memory and vmemmap_base; any may be 0. */
	__u64 text, high_memory, vmemmap_base;
	__u32 planned, has_conditions;
	__u32 by_cgroup;
	__u32 by_process;
	__u32 by_under;
	__u32 captures;
	__u32 with_others; /* XTRACE_RECORD_SCHEDULER */
	__u32 unused;
};

enum phase {
	PHASE_IDLE,
	PHASE_CALIBRATING, /* only the recorder is watched */
	PHASE_RECORDING,
};

struct state {
	__u32 phase;	 /* enum phase */
	__u32 recorder;	 /* its process id in the first namespace, as is the next */
	__u32 awaited;	 /* the process to follow from its next exec */
	__u32 pid_level; /* of the recorder's pid namespace */
	__u32 found;	 /* descendants of the roots */
	__u32 unpinned;	 /* see is_pinned() */
	__u32 moves;	 /* of tasks between cgroups */
	__aligned_u64 pid_namespace;
	__u64 cgroup;	  /* its id; 0 between its removal and its return */
	__u64 key_origin; /* see task_key() */
	__u64 introduced_at;
	__u64 stack_size;	       /* of a task */
	__u64 linear_end, pages_start; /* see is_ram() */
	__u64 lost;		       /* by no ring's fault */
};

/* The values of the map "roots". */
enum root {
	ROOT_NOW = 1,
	ROOT_ON_EXEC,
};

#endif
