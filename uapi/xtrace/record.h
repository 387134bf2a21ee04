/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * What a recording logs: chunks of records, a stream of them for each CPU.
 *
 * Times are readings of the recording's clock. A writer reads the clock before
 * it takes its place in the stream, so a record that was interrupted in between
 * can be older than the one before it. Order is the truth: raise such a time to
 * its predecessor's.
 */
#ifndef _UAPI_XTRACE_RECORD_H
#define _UAPI_XTRACE_RECORD_H

#define XTRACE_CHUNK_SIZE	16384
#define XTRACE_SLOT_SIZE	16	/* a record is a whole number of slots */

/*
 * A record's tag holds its kind in the top byte. The rest is
 *
 *   kinds below XTRACE_KIND_SIZED   a function's id; the record is one slot
 *   all other kinds                 bits 0-7    slots of payload that follow
 *                                   bits 8-23   "detail", as the kind defines
 *
 * so a reader can, and must, step over a kind that it does not know.
 */
#define XTRACE_KIND_SHIFT	24
#define XTRACE_ID_MASK		0xffffff
#define XTRACE_DETAIL_SHIFT	8
#define XTRACE_SLOTS_MASK	0xff

/*
 * Calls. The record's value is the call's "frame": the low bits of the stack
 * pointer at entry, less a constant. A call's records all have the same frame,
 * and so have those of a function that it jumps to in a tail call. Frames are
 * only good for comparing: one task's calls can lie on several stacks.
 *
 * There is one exception. A BPF fexit program runs the function's body up to
 * XTRACE_FRAME_SLACK bytes lower on the stack than its entry was seen, so the
 * EXIT or TAIL of the innermost open call may have a frame that much lower.
 */
#define XTRACE_FRAME_SLACK	512

#define XTRACE_KIND_ENTRY	0
/* Returns, and so do the calls that reached it by TAIL. */
#define XTRACE_KIND_EXIT	1
/* Jumps to a function whose ENTRY, with this frame, comes next. Both end together. */
#define XTRACE_KIND_TAIL	2
/* Jumps to a function that is not being recorded. A RETURN will end the call. */
#define XTRACE_KIND_TAIL_HOOKED	3
/* Like EXIT, after TAIL_HOOKED. Means nothing if the call is not open. */
#define XTRACE_KIND_RETURN	4
/* Its end will not be seen: it is incomplete, as are those that reached it by TAIL. */
#define XTRACE_KIND_ABANDON	5
/*
 * The innermost call with this frame, if there is one, has jumped to the function whose
 * ENTRY comes next. Each of the two has an EXIT of its own. The id is that function's.
 */
#define XTRACE_KIND_JUMPED	6

#define XTRACE_KIND_SIZED	16

/*
 * The records that follow on this CPU are this task's, until the next TASK.
 * Payload: struct xtrace_task. Detail: XTRACE_TASK_*.
 *
 * The task's open calls are still open only if the last that was seen of it is
 * the LEAVE that ended its previous run (xtrace_task.run, less one). Otherwise
 * it has run unseen, and they are incomplete.
 */
#define XTRACE_KIND_TASK	16
#define XTRACE_TASK_RENAMED	1	/* no switch: the running task has a new name or id */

/* The current task stops running, or being watched. Detail: XTRACE_LEAVE_*. */
#define XTRACE_KIND_LEAVE	17
#define XTRACE_LEAVE_RUNNABLE	0
#define XTRACE_LEAVE_SLEEPING	1
#define XTRACE_LEAVE_BLOCKED	2	/* uninterruptible sleep */
#define XTRACE_LEAVE_DEAD	3
#define XTRACE_LEAVE_UNWATCHED	4	/* it runs on, but no longer passes the filter */

/*
 * A watched task is woken, possibly just before its own LEAVE. Value: its key.
 * Payload: the struct xtrace_task that ran on this CPU, watched or not.
 * Detail: XTRACE_WAKE_*.
 *
 * With XTRACE_RECORD_SCHEDULER any task is, and if an interrupt wakes it, the payload
 * goes on to be a whole struct xtrace_wakeup.
 */
#define XTRACE_KIND_WAKE	18
#define XTRACE_WAKE_BY_TASK	0
#define XTRACE_WAKE_BY_IRQ	1
#define XTRACE_WAKE_BY_SOFTIRQ	2

/* An interrupt's handler begins or ends; they nest. Detail: XTRACE_IRQ_*. Value: its number. */
#define XTRACE_KIND_IRQ_ENTER	19
#define XTRACE_KIND_IRQ_EXIT	20
#define XTRACE_IRQ_DEVICE	0
#define XTRACE_IRQ_SOFT		1
#define XTRACE_IRQ_VECTOR	2	/* the CPU's own: timer, IPI */

/* Names an interrupt in 32 bits. 0 stands for none, or for one that is not known. */
#define XTRACE_INTERRUPT(kind, number)	(((kind) + 1U) << 24 | ((number) & 0xffffffU))
#define XTRACE_INTERRUPT_KIND(code)	(((code) >> 24) - 1U)
#define XTRACE_INTERRUPT_NUMBER(code)	((code) & 0xffffffU)

/*
 * ARGS comes straight after its ENTRY, and RESULT after its EXIT or RETURN, in
 * the same chunk. Payload: the kernel's words, each widened to 64 bits. Detail: how
 * many. Value: a bit for each word that could be read. Arguments are the argument
 * registers in order, then the stack. A result is the result registers, two on
 * x86-64, then what xtrace_capture.result_words asked for.
 */
#define XTRACE_KIND_ARGS	21
#define XTRACE_KIND_RESULT	22

/*
 * What a word of the ARGS or RESULT before it points to; absent if that could not
 * be read. Payload: the bytes. Value: how many. Detail: the word's index, and
 * XTRACE_STRING_CUT if the string goes on.
 */
#define XTRACE_KIND_STRING	23
#define XTRACE_STRING_CUT	0x100
#define XTRACE_STRING_MAX	256

/* An event logged by the traced code. Payload, value and detail are as in STRING. */
#define XTRACE_KIND_EVENT	24

/*
 * A function is no longer recorded, so its open calls, in every task, are
 * incomplete. Value: its id. Detail: XTRACE_OFF_*.
 */
#define XTRACE_KIND_OFF		25
#define XTRACE_OFF_DISABLED	0
#define XTRACE_OFF_UNLOADED	1
#define XTRACE_OFF_BUDGET	2

/*
 * The current task's last finished call of a function met a trigger.
 * Value: the function's id. Detail: XTRACE_TRIGGER_*. Payload: struct xtrace_caught.
 */
#define XTRACE_KIND_TRIGGER	26

/*
 * The call's record that comes next, in the same chunk, took a slower way than the one that
 * xtrace_info.call_cost_ps is for. Value: the nanoseconds that this added before the record's
 * time in its low half, and after that time in its high half.
 */
#define XTRACE_KIND_COST	27
#define XTRACE_COST_SHIFT	16
#define XTRACE_COST_MAX		0xffff

/*
 * Repeats a WAKE that another CPU's ring has dropped or may overwrite, just before its task
 * runs. Value and detail are the WAKE's. Payload: struct xtrace_wakeup.
 */
#define XTRACE_KIND_WOKEN	28

/*
 * What a plan has logged: see <xtrace/plan.h>. It comes after its TRACEPOINT, or after its ENTRY
 * and the ARGS and STRINGs of that, in the same chunk. It is like ARGS, with STRINGs of its own,
 * but all 64 bits of a word count.
 */
#define XTRACE_KIND_VALUES	29

/*
 * The callers, as the last record of an ENTRY. Payload: return addresses of 64 bits, the innermost
 * first. Value: how many. Detail: how many of those, at the start, are no caller's.
 */
#define XTRACE_KIND_STACK	30

/* A tracepoint has fired in the current task. Value: the id of its plan. */
#define XTRACE_KIND_TRACEPOINT	31

/* Only in files: calls were left out here. Value: the nanoseconds that tracing them took. */
#define XTRACE_KIND_OMITTED	32

/*
 * The next five come only with XTRACE_RECORD_SCHEDULER. These two are TASK and LEAVE for a task
 * that is not watched. A TASK of either kind with the key of the task that runs is no switch.
 */
#define XTRACE_KIND_OTHER_TASK	33
/* Value: its key. With XTRACE_LEAVE_UNWATCHED it is the CPU that is no longer logged. */
#define XTRACE_KIND_OTHER_LEAVE	34

/* The current task has made another. Value: that one's key. */
#define XTRACE_KIND_FORK	35

/* A task is moved to another CPU's queue. Value: its key. Detail: that CPU. */
#define XTRACE_KIND_MIGRATE	36

/*
 * A softirq of a device or a tasklet is raised on this CPU. Detail: its number.
 * Value: the XTRACE_INTERRUPT() that raises it, or 0 for the current task.
 */
#define XTRACE_KIND_RAISE	37
#define XTRACE_RAISER_UNKNOWN	0xffffffffU	/* an interrupt that has no tracepoint */

/*
 * In a recording with triggers: repeats the LEAVE of a task that has been away for over a
 * millisecond, just before it runs. Value: its key. Detail: the LEAVE's. Payload: struct
 * xtrace_absence.
 */
#define XTRACE_KIND_ABSENT	38

/*
 * Only in files: a call begins that will meet a trigger, whether or not its ENTRY has been
 * overwritten. Value: the function's id. Payload: struct xtrace_caught, struct xtrace_task.
 */
#define XTRACE_KIND_CAUGHT	39

#ifndef __ASSEMBLY__
#include <linux/types.h>

struct xtrace_record {
	__u32 tag;
	__u32 value;
	__u64 time;
};

#define XTRACE_TID_HIDDEN	0xffffffffU	/* outside the recorder's pid namespace */

struct xtrace_task {
	__u32 key;	/* tells live tasks apart, where ids are shared (idle) or change (exec) */
	__u32 run;	/* how often it has been switched out */
	__u32 tid;
	__u32 pid;
	char name[16];
};

struct xtrace_wakeup {
	struct xtrace_task waker;
	__u64 time;
	__u32 cpu;
	__u32 interrupt;	/* the XTRACE_INTERRUPT() of the innermost handler */
};

struct xtrace_absence {
	__u64 time;	/* of the LEAVE */
	__u32 run;	/* as in the TASK that comes next */
	__u32 reserved;
};

struct xtrace_caught {
	__u64 start, end;
	__u32 frame;
	__u32 cpu;	/* where it ended */
	__u64 reserved;
};

/*
 * A chunk can be decoded alone. If it does not follow its predecessor, or @lost
 * has grown, nothing is known of the time between them: the open calls of the
 * task that ran before, and of @task, are incomplete.
 */
struct xtrace_chunk {
	__u64 sequence;
	__u64 time;
	__u64 lost;		/* records that this CPU has dropped so far */
	__u32 size;		/* bytes in use, with this header */
	__u32 cpu;
	struct xtrace_task task;	/* the task being watched; key 0 if none is */
	struct xtrace_record records[];
};

#endif /* __ASSEMBLY__ */
#endif /* _UAPI_XTRACE_RECORD_H */
