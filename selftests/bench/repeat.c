// SPDX-License-Identifier: GPL-2.0
/*
 * repeat FILE TIMES: prints a recording in which that one happens again and again. An
 * emulated guest would take many minutes to make a hundred million calls.
 */
#include <string.h>
#include <unistd.h>

#include "base/message.h"
#include "base/parse.h"
#include "decode/input.h"
#include "file/writer.h"

static void delay(struct xtrace_chunk *chunk, uint64_t ticks)
{
	struct xtrace_record *record = chunk->records;

	chunk->time += ticks;
	while ((char *)record < (char *)chunk + chunk->size) {
		bool sized = record->tag >> XTRACE_KIND_SHIFT >= XTRACE_KIND_SIZED;

		record->time += ticks;
		record += 1 + (sized ? record->tag & XTRACE_SLOTS_MASK : 0);
	}
}

static void repeat_strand(struct source *source, unsigned int strand, uint64_t times,
			  uint64_t period, struct writer *writer)
{
	static uint64_t space[XTRACE_CHUNK_SIZE / sizeof(uint64_t)];
	struct xtrace_chunk *copy = (struct xtrace_chunk *)space;
	const struct xtrace_chunk *chunk;
	uint64_t sequence = 0;

	for (uint64_t round = 0; round < times; round++) {
		void *cursor = source->ops->open_strand(source, strand);

		while ((chunk = source->ops->next_chunk(source, cursor))) {
			memcpy(copy, chunk, chunk->size);
			copy->sequence = sequence++;
			delay(copy, round * period);
			writer_add_chunk(writer, copy);
		}
		source->ops->close_strand(source, cursor);
	}
}

int main(int argc, char **argv)
{
	struct source *source;
	struct writer *writer;
	uint64_t times, period;
	int error;

	if (argc != 3 || !parse_number(argv[2], &times) || !times)
		die("usage: repeat FILE TIMES");
	source = input_open(argv[1], NULL);
	if (!source)
		return 1;
	period = source->recording->stop_time - source->recording->info.start_time;
	writer = writer_open(STDOUT_FILENO, source->recording);
	for (unsigned int strand = 0; strand < source->nr_strands; strand++)
		repeat_strand(source, strand, times, period, writer);
	source->recording->stop_time += (times - 1) * period;
	error = writer_close(writer);
	if (error)
		die("cannot write: %s", strerror(-error));
	source->ops->close(source);
	return 0;
}
