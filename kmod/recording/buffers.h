/* SPDX-License-Identifier: GPL-2.0 */
#ifndef XTRACE_RECORDING_BUFFERS_H
#define XTRACE_RECORDING_BUFFERS_H

#include "recording/capture.h"
#include "recording/census.h"
#include "recording/sample.h"
#include "recording/stopwatch.h"
#include "recording/writer.h"
#include "ring/ring.h"

#define LAST_CALLS 64

struct recording;

/* What a recording has on one CPU. */
struct buffer {
	struct ring ring;
	struct xtrace_record scratch[WRITER_LEVELS][CAPTURE_MAX_SLOTS];

	/* For the budget. Idle tasks count in neither time. */
	struct stopwatch watched, busy;
	struct census census;
	struct sample_place sampled;

	unsigned int nr_last_calls;	/* before an oops */
	struct xtrace_record last_calls[LAST_CALLS];
};

#define for_each_buffer(buffer, recording) \
	for (unsigned int __cpu = 0; (buffer = next_buffer((recording)->buffers, &__cpu));)

#define buffer_of(recording, cpu) READ_ONCE((recording)->buffers[cpu])

static inline struct buffer *next_buffer(struct buffer **buffers, unsigned int *cpu)
{
	struct buffer *buffer = NULL;

	while (!buffer && *cpu < nr_cpu_ids)
		buffer = READ_ONCE(buffers[(*cpu)++]);
	return buffer;
}

int buffers_alloc(struct recording *recording, struct xtrace_reason *why);
void buffers_free(struct recording *recording);
void buffers_flush(struct recording *recording);
u64 buffers_lost(const struct recording *recording);
int buffers_init(void);
void buffers_exit(void);

#endif
