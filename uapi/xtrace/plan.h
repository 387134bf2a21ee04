/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * A plan says what to test and to log at a function's entry, or at a tracepoint. It is a list of
 * steps, each of which is taken at most once. No step writes to memory, or calls anything.
 *
 * The steps work on a 64-bit "value", which may be unknown, and on a saved copy of one. A load
 * takes no fault, and reads only RAM: where it cannot, the value becomes unknown. A test of what
 * is unknown fails.
 */
#ifndef _UAPI_XTRACE_PLAN_H
#define _UAPI_XTRACE_PLAN_H

#include <linux/types.h>

#define XTRACE_MAX_STEPS	128
#define XTRACE_MAX_VALUES	32	/* that a plan logs */
#define XTRACE_MAX_TEXTS	4	/* of those */
#define XTRACE_MAX_CALLERS	32
#define XTRACE_MAX_PATH_DEPTH	24	/* names and mount points */
#define XTRACE_PATTERNS_SIZE	256
#define XTRACE_MAX_TRACEPOINTS	128	/* of one recording */
#define XTRACE_TRACEPOINT_WORDS	13	/* the first of which is no argument */

enum xtrace_operation {
	/* @size bytes from the argument word @operand on, numbered as in an ARGS record. */
	XTRACE_STEP_ARGUMENT,
	XTRACE_STEP_CURRENT,	/* the task's address */
	XTRACE_STEP_LOAD,	/* @size bytes at the value plus @operand */
	XTRACE_STEP_ADD,	/* @operand */
	XTRACE_STEP_AND,	/* @operand */
	XTRACE_STEP_BITS,	/* @size bits from bit @operand up; may be XTRACE_STEP_SIGNED */
	XTRACE_STEP_SWAP,	/* reverses the low @size bytes */
	XTRACE_STEP_SAVE,

	/* These read the text, which is unknown with the value. */
	XTRACE_STEP_STRING,	/* at the value, of @operand bytes at most */
	XTRACE_STEP_PATH,	/* of the dentry in the value, in the saved vfsmount; by @layout */

	/* Only in the condition. They go on at @if_true or @if_false. */
	XTRACE_STEP_COMPARE,	/* the value with @operand; or XTRACE_STEP_SAVED with the value */
	XTRACE_STEP_MATCH,	/* the text with the pattern at @operand: * ? and \ are special */

	/* Only after it. Each logs the next word of the VALUES record. */
	XTRACE_STEP_LOG,
	XTRACE_STEP_LOG_TEXT,
	__XTRACE_STEP_MAX
};

/* The outcomes for which a test is true. A text that matches is equal, and any other less. */
#define XTRACE_STEP_LESS	(1U << 0)
#define XTRACE_STEP_EQUAL	(1U << 1)
#define XTRACE_STEP_GREATER	(1U << 2)
#define XTRACE_STEP_SIGNED	(1U << 3)
#define XTRACE_STEP_SAVED	(1U << 4)

/* Where a test goes on to leave the call out. Any other place lies after it, up to @nr_tests. */
#define XTRACE_REJECT		255

/* Offsets, in the kernel's words. Those of a struct mount count from its vfsmount. */
struct xtrace_path_layout {
	__s8 dentry_parent;
	__s8 dentry_name;	/* a pointer to its text */
	__s8 mount_root;
	__s8 mount_parent;	/* a pointer to a struct mount */
	__s8 mount_point;
	__s8 mount_start;	/* of the struct mount */
	__s8 reserved[2];
};

struct xtrace_step {
	__u8 operation;		/* enum xtrace_operation */
	__u8 size;
	__u8 flags;
	__u8 if_true, if_false;
	__u8 reserved[3];
	union {
		__s64 operand;
		struct xtrace_path_layout layout;
	};
};

/* In a message, it ends with its last step. */
struct xtrace_plan {
	__u32 id;		/* the function's; or what a tracepoint's records are to have */
	__u8 nr_steps;
	__u8 nr_tests;		/* the first steps, which are the condition */
	__u8 nr_values;		/* that the rest log */
	__u8 callers;		/* how many a STACK record is to have, or 0 for none */
	char patterns[XTRACE_PATTERNS_SIZE];	/* each ends with a NUL */
	struct xtrace_step steps[XTRACE_MAX_STEPS];
};

#endif /* _UAPI_XTRACE_PLAN_H */
