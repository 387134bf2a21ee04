/* SPDX-License-Identifier: GPL-2.0 */
/* How a program's records differ from the kernel's, once they stand among them. */
#ifndef XTRACE_DECODE_PROGRAM_RECORDS_H
#define XTRACE_DECODE_PROGRAM_RECORDS_H

#include <stdint.h>

/* Set in a program's frames. The kernel's stack is aligned, so none of its frames has it. */
#define PROGRAM_FRAME 1U

/*
 * The current task is inside this call of the program's, which began earlier. Such records come
 * where the task may have run unseen, the outermost call first. Value: the function's id.
 * No file holds this kind.
 */
#define PROGRAM_KIND_INSIDE 0xfe

struct program_inside {
	uint64_t
		last_seen; /* when the call was last among the kernel's records; 0 if it never was */
	uint32_t frame;
	uint32_t reserved;
};

#endif
