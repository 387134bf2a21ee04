// SPDX-License-Identifier: GPL-2.0
/* The BPF engine's reader, on rings that are written here as kernel/shared.h describes them. */
#include <string.h>

#include "base/memory.h"
#include "engine/bpf/packer.h"
#include "kselftest_harness.h"

#define RING_SIZE XTRACE_MIN_BUFFER
#define STACK 0x40000
#define STACK_SIZE 0x4000
#define ON_TASK (STACK + 0x100)
#define ON_INTERRUPT 0x90100

struct rig {
	struct engine_sink sink;
	struct packer_source source;
	struct ring *ring;
	bool exits_missed;

	/* What came out: a letter for each record, and a "|" where the loss has grown. */
	char *told;
	size_t length;
	uint64_t lost, chunks, last_time;
	char string[XTRACE_STRING_MAX + 1];
	unsigned int string_detail;

	struct packer packer;
};

static const char letters[] = {
	[XTRACE_KIND_ENTRY] = '(',     [XTRACE_KIND_EXIT] = ')',     [XTRACE_KIND_ABANDON] = '!',
	[XTRACE_KIND_TASK] = 'T',      [XTRACE_KIND_LEAVE] = 'L',    [XTRACE_KIND_ARGS] = 'a',
	[XTRACE_KIND_IRQ_ENTER] = '<', [XTRACE_KIND_IRQ_EXIT] = '>', [XTRACE_KIND_STRING] = 's',
};

static void take_chunk(struct engine_sink *sink, const struct xtrace_chunk *chunk)
{
	struct rig *rig = container_of(sink, struct rig, sink);

	if (!chunk_size_is_sound(chunk) || chunk->sequence != rig->chunks++ ||
	    record_kind(chunk->records) == XTRACE_KIND_ARGS ||
	    record_kind(chunk->records) == XTRACE_KIND_STRING)
		abort();
	if (chunk->lost != rig->lost)
		*ARRAY_APPEND(rig->told, rig->length) = '|';
	rig->lost = chunk->lost;

	for (const struct xtrace_record *record = chunk->records; record < chunk_end(chunk);
	     record += 1 + payload_slots(record)) {
		if (record->time < rig->last_time)
			abort();
		rig->last_time = record->time;
		*ARRAY_APPEND(rig->told, rig->length) = letters[record_kind(record)];
		if (record_kind(record) == XTRACE_KIND_STRING) {
			memcpy(rig->string, record + 1, record->value);
			rig->string[record->value] = '\0';
			rig->string_detail = record_detail(record);
		}
	}
}

static bool exits_missed(struct packer_source *source, uint64_t from, uint64_t to)
{
	return container_of(source, struct rig, source)->exits_missed;
}

static struct xtrace_record *reserve(struct rig *rig, size_t slots)
{
	struct xtrace_record *record = (void *)(rig->ring->bytes + rig->ring->head % RING_SIZE);

	rig->ring->head += slots * XTRACE_SLOT_SIZE;
	record->time = rig->ring->head;
	return record;
}

static void call(struct rig *rig, uint32_t kind, uint32_t id, uint32_t frame)
{
	struct xtrace_record *record = reserve(rig, 1);

	record->value = frame;
	record->tag = kind << XTRACE_KIND_SHIFT | id;
}

static void fill(struct xtrace_record *record, uint32_t kind, uint32_t detail, uint32_t value,
		 uint32_t slots)
{
	record->value = value;
	record->tag = kind << XTRACE_KIND_SHIFT | detail << XTRACE_DETAIL_SHIFT | slots;
}

static void sized(struct rig *rig, uint32_t kind, uint32_t detail)
{
	fill(reserve(rig, 1), kind, detail, 0, 0);
}

static void begin_task(struct rig *rig)
{
	const struct xtrace_task task = { .key = 1 };
	struct xtrace_record *record = reserve(rig, 3);

	memcpy(record + 1, &task, sizeof(task));
	fill(record, XTRACE_KIND_TASK, 0, STACK, 2);
}

/* An entry with one argument, which points to a string of @length, or to none if that is -1. */
static void call_with_string(struct rig *rig, int length)
{
	const uint32_t words = XTRACE_REGISTER_WORDS / 2;
	const uint32_t text = XTRACE_STRING_MAX / XTRACE_SLOT_SIZE + 1;
	struct xtrace_record *record = reserve(rig, 3 + words + text), *string = record + 2 + words;

	fill(record + 1, XTRACE_KIND_ARGS, 1, 1, words);
	memset(string + 1, 'x', MAX(length, 0));
	fill(string, XTRACE_KIND_STRING, length < 0 ? STRING_UNREAD : 0, length, text);
	record->value = ON_TASK;
	record->tag = 1;
}

/* What has come out since the last time. */
static const char *told(struct rig *rig)
{
	static char text[4096];

	packer_read(&rig->packer, &rig->sink);
	packer_flush(&rig->packer, &rig->sink);
	snprintf(text, sizeof(text), "%.*s", (int)rig->length, rig->told ?: "");
	free(rig->told);
	rig->told = NULL;
	rig->length = 0;
	return text;
}

FIXTURE(packer)
{
	struct rig *rig;
};

FIXTURE_SETUP(packer)
{
	size_t size = sizeof(struct ring) + RING_SIZE + RING_SPILL;
	struct rig *rig = self->rig = xcalloc(1, sizeof(*rig));

	rig->ring = memset(aligned_alloc(_Alignof(struct ring), size), 0, size);
	rig->sink.chunk = take_chunk;
	rig->source = (struct packer_source){ RING_SIZE, STACK_SIZE, exits_missed };
	packer_init(&rig->packer, &rig->source, rig->ring, 0);
	begin_task(rig);
	ASSERT_STREQ("T", told(rig));
}

FIXTURE_TEARDOWN(packer)
{
	free(self->rig->ring);
	free(self->rig);
}

TEST_F(packer, waits_at_a_record_that_is_being_written)
{
	struct rig *rig = self->rig;
	struct xtrace_record *unfinished;

	call(rig, XTRACE_KIND_ENTRY, 1, ON_TASK);
	unfinished = reserve(rig, 1);
	sized(rig, XTRACE_KIND_IRQ_ENTER, 0);
	EXPECT_FALSE(packer_read(&rig->packer, &rig->sink));
	EXPECT_STREQ("(", told(rig));
	fill(unfinished, XTRACE_KIND_EXIT, 0, ON_TASK, 1);
	EXPECT_STREQ(")<", told(rig));
}

TEST_F(packer, keeps_a_call_whole_wherever_the_ring_or_a_chunk_ends)
{
	struct rig *rig = self->rig;

	for (int round = 0; round < 500; round++) {
		const char *text;

		for (int i = 0; i < 101; i++)
			call_with_string(rig, XTRACE_STRING_MAX);
		text = told(rig);
		ASSERT_EQ(303U, strlen(text));
		for (; *text; text += 3)
			ASSERT_EQ(0, strncmp("(as", text, 3));
		ASSERT_EQ(rig->ring->head, rig->ring->tail);
	}
	for (size_t i = 0; i < RING_SIZE + RING_SPILL; i++)
		ASSERT_EQ(0, rig->ring->bytes[i]);
}

TEST_F(packer, marks_a_long_string_and_drops_an_unread_one)
{
	struct rig *rig = self->rig;

	call_with_string(rig, XTRACE_STRING_MAX);
	EXPECT_STREQ("(as", told(rig));
	EXPECT_EQ(0U, rig->string_detail);
	call_with_string(rig, XTRACE_STRING_MAX + 1);
	call_with_string(rig, -1);
	EXPECT_STREQ("(as(a", told(rig));
	EXPECT_EQ(XTRACE_STRING_CUT, (int)rig->string_detail);
	EXPECT_EQ(XTRACE_STRING_MAX, (int)strlen(rig->string));
}

TEST_F(packer, ends_an_interrupts_call_whose_exit_was_skipped)
{
	struct rig *rig = self->rig;

	sized(rig, XTRACE_KIND_IRQ_ENTER, 0);
	call(rig, XTRACE_KIND_ENTRY, 1, ON_INTERRUPT);
	sized(rig, XTRACE_KIND_IRQ_EXIT, 0);
	EXPECT_STREQ("<(!>", told(rig));

	/* An NMI has no records of its own: the task's next call shows that it is over. */
	call(rig, XTRACE_KIND_ENTRY, 1, ON_INTERRUPT);
	call(rig, XTRACE_KIND_EXIT, 1, ON_TASK);
	EXPECT_STREQ("(!)", told(rig));

	call(rig, XTRACE_KIND_ENTRY, 1, ON_INTERRUPT);
	call(rig, XTRACE_KIND_ENTRY, 1, ON_INTERRUPT);
	call(rig, XTRACE_KIND_ENTRY, 2, ON_INTERRUPT - 64);
	call(rig, XTRACE_KIND_EXIT, 1, ON_INTERRUPT);
	EXPECT_STREQ("(!((!)", told(rig));
}

TEST_F(packer, a_run_beside_a_preempted_program_loses_its_end_if_an_exit_was_skipped)
{
	struct rig *rig = self->rig;

	sized(rig, XTRACE_KIND_LEAVE, XTRACE_LEAVE_SLEEPING | LEAVE_PARKED);
	EXPECT_STREQ("L", told(rig));

	rig->exits_missed = true;
	begin_task(rig);
	sized(rig, XTRACE_KIND_LEAVE, XTRACE_LEAVE_SLEEPING | LEAVE_PARKED);
	begin_task(rig);
	sized(rig, XTRACE_KIND_LEAVE, XTRACE_LEAVE_SLEEPING);
	EXPECT_STREQ("TTL", told(rig));
}

TEST_F(packer, a_loss_falls_between_chunks)
{
	struct rig *rig = self->rig;
	const uint64_t lost = 77;
	struct xtrace_record *record;

	call(rig, XTRACE_KIND_ENTRY, 1, ON_TASK);
	record = reserve(rig, 2);
	memcpy(record + 1, &lost, sizeof(lost));
	fill(record, KIND_REOPENED, 0, 0, 1);
	begin_task(rig);
	call(rig, XTRACE_KIND_EXIT, 1, ON_TASK);
	EXPECT_STREQ("(|T)", told(rig));
	EXPECT_EQ(lost, rig->lost);
}

TEST_HARNESS_MAIN
