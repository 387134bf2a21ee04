/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the trampolines share with C.
 *
 * Each function's events go down a lane. A function that just one recording wants,
 * and wants nothing special of, has that recording's lane, where the trampoline
 * writes the record itself. The general lane leads to xtrace_slow_path(). What a
 * lane does on a CPU, its mode, depends on the task that runs there.
 */
#ifndef XTRACE_ARCH_LANES_H
#define XTRACE_ARCH_LANES_H

#include <xtrace/record.h>

#define LANE_NONE	0
#define LANE_GENERAL	7
#define NR_LANES	8

#define MODE_OFF	0
#define MODE_TSC	1
#define MODE_TSCP	2
#define MODE_SLOW	3

#define NR_IDS		(1 << 19)
#define ID_UNKNOWN	0
#define ID_SPECIMEN	1

#define TAG(kind)	((kind) << XTRACE_KIND_SHIFT)
/* Tags that only the slow path sees. */
#define TAG_INDIRECT	TAG(0x40)	/* with TAIL: the callee is an address, not an id */
#define TAG_SHARED	TAG(0x80U)	/* with ENTRY: it came through ftrace's list function */
#define TAG_RESCHEDULE	TAG(0x20)	/* no event: a preemption is due */

/*
 * A writer adds this to the preempt count from before it takes a slot until it has
 * filled it. So it is not preempted, and whoever interrupts it can tell.
 */
#define WRITING_BIAS	16

/*
 * A cursor has the offset of the next slot in its low half, and minus one, less the
 * number of free slots, in its high half. So one addition takes a slot, and leaves
 * a negative number if there was one.
 */
#define CURSOR_STEP	0x100000010

/* A call's frame is the address of its return address, less this. */
#define FRAME_BIAS	16

/* Ids are found by the address that the entry's call returns to, in two steps. */
#define DIRECTORY_SIZE	0x8000
#define ENTRY_KEY	5

/* An event that ftrace's list function brings counts as this many in xtrace_filtered. */
#define SHARED_WEIGHT	32

#define STUB_POOL_SIZE	(3 << 20)

#ifndef __ASSEMBLY__
#include <linux/percpu.h>
#include <linux/ptrace.h>

DECLARE_PER_CPU(u64, xtrace_cursors[NR_LANES]);
DECLARE_PER_CPU(void *, xtrace_bases[NR_LANES]);
DECLARE_PER_CPU(u64, xtrace_modes);	/* a byte for each lane */
DECLARE_PER_CPU(u64, xtrace_filtered[NR_LANES]);	/* events that found the lane off */

extern u8 xtrace_lanes[NR_IDS];
extern u8 *xtrace_directory[DIRECTORY_SIZE];

/* These have calling conventions of their own: see trampoline.S. */
void xtrace_fentry(void);
void xtrace_entry(void);
void xtrace_exit(void);
void xtrace_tail(void);
void xtrace_indirect_tail(void);
void xtrace_stubs(void);

/* Empty functions, traced as ID_SPECIMEN but for the last, to measure the difference. */
void xtrace_specimen(void);
void xtrace_tail_specimen(void);
void xtrace_hooked_specimen(void);
void xtrace_untraced_specimen(void);

/* Defined by the recordings. Of @regs, only arguments, results and the stack are valid. */
void xtrace_slow_path(u32 tag, struct pt_regs *regs);

int lanes_init(void);
void lanes_exit(void);
int lanes_add_entry(unsigned long entry, u32 id);
void lanes_remove_entry(unsigned long entry);
u32 lanes_find_entry(unsigned long entry);
u32 lanes_tail_callee(u32 tag, struct pt_regs *regs);

static inline u64 lane_mode(unsigned int lane, u64 mode)
{
	return mode << lane * BITS_PER_BYTE;
}

/* Whether an event of function @id is of use to anybody on this CPU. */
static inline bool lane_is_open(u32 id)
{
	return this_cpu_read(xtrace_modes) & lane_mode(READ_ONCE(xtrace_lanes[id]), U8_MAX);
}

static inline u32 regs_frame(struct pt_regs *regs)
{
	return regs->sp - FRAME_BIAS;
}

static inline unsigned long regs_second_result(struct pt_regs *regs)
{
	return regs->dx;
}

/* Where the arguments that found no register are, at a function's entry. */
static inline unsigned long *regs_stack_arguments(struct pt_regs *regs)
{
	return (unsigned long *)regs->sp + 1;
}

#endif /* __ASSEMBLY__ */
#endif
