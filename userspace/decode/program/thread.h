/* SPDX-License-Identifier: GPL-2.0 */
/* A place in the records of one thread of a log, and the calls that are open there. */
#ifndef XTRACE_DECODE_PROGRAM_THREAD_H
#define XTRACE_DECODE_PROGRAM_THREAD_H

#include "decode/program/log.h"

struct program_call {
	uint32_t number; /* of its function */
	uint32_t frame;
	bool is_placed;
};

struct program_thread {
	struct program_log *log;
	uint32_t pid, tid;
	/* A call's record or an event, and the chunk that it is in. Both are NULL at the end. */
	const struct xtrace_record *next;
	const struct xtrace_chunk *chunk;
	/* The outermost comes first. One that has left by a tail jump is not among them. */
	struct program_call *calls;
	size_t depth;

	/* Private. */
	void *cursor;
	size_t room;
};

void program_thread_open(struct program_thread *thread, struct program_log *log,
			 unsigned int strand);
void program_thread_close(struct program_thread *thread);

static inline bool program_thread_logs_before(const struct program_thread *thread, uint64_t clock)
{
	return thread->next && thread->next->time < clock;
}

/* Of the next record, with its payload or its arguments. */
size_t program_thread_slots(const struct program_thread *thread);
/* The next record as it is to stand in the recording, but with its function's number for an id. */
struct xtrace_record program_thread_record(const struct program_thread *thread);
/* Goes past the next record, which has been @placed or is left out. */
void program_thread_step(struct program_thread *thread, bool placed);

#endif
