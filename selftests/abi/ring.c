// SPDX-License-Identifier: GPL-2.0
/*
 * Properties of the ring, under a writer and a reader whose pace comes from a seed.
 */
#include <kselftest_harness.h>
#include <poll.h>

#include "lib/abi.h"

#define CPU 1

static __u32 leaf;

FIXTURE(ring)
{
	int fd;
	struct xtrace_ring *ring;
	struct xtrace_reader *reader;
	const char *chunks;
	__u64 next;	  /* chunk */
	__u64 lost, time; /* as of the last chunk */
	__u64 records;	  /* of the subject's calls */
	__u64 gaps;
	/* What the next records must be, or -1 after a gap. */
	int open;
	long argument;
	__u32 frame;
};

FIXTURE_VARIANT(ring)
{
	__u32 flags, clock;
};

FIXTURE_VARIANT_ADD(ring, fast){ .clock = XTRACE_CLOCK_TSC };
FIXTURE_VARIANT_ADD(ring, mono){ .clock = XTRACE_CLOCK_MONO };
FIXTURE_VARIANT_ADD(ring, args){ .flags = XTRACE_RECORD_ARGS };
FIXTURE_VARIANT_ADD(ring, flight){ .flags = XTRACE_RECORD_FLIGHT | XTRACE_RECORD_ARGS };

FIXTURE_SETUP(ring)
{
	struct abi_socket control;

	srandom(1);
	self->fd = abi_create(&(struct xtrace_config){
		.flags = variant->flags, .clock = variant->clock, .buffer_size = 256 << 10 });
	self->ring = abi_mmap(self->fd, XTRACE_MMAP_RING(CPU), ABI_PAGE, PROT_READ);
	self->reader = abi_mmap(self->fd, XTRACE_MMAP_READER(CPU), ABI_PAGE,
				PROT_READ | PROT_WRITE);
	self->chunks = abi_mmap(self->fd, XTRACE_MMAP_CHUNKS(CPU),
				self->ring->nr_chunks * XTRACE_CHUNK_SIZE, PROT_READ);
	self->open = -1;
	self->argument = -1;
	abi_connect(&control);
	ASSERT_EQ(0, abi_select(&control, XTRACE_CMD_ENABLE, abi_info(self->fd).id, leaf));
	ASSERT_EQ(0, ioctl(self->fd, XTRACE_IOC_START));
}

FIXTURE_TEARDOWN(ring)
{
	close(self->fd);
}

/* Entries and exits alternate; and the argument, which is the round, counts up from 0. */
static void check_record(struct __test_metadata *_metadata, FIXTURE_DATA(ring) * self,
			 const struct xtrace_record *record)
{
	int kind = record->tag >> XTRACE_KIND_SHIFT;

	if (kind < XTRACE_KIND_SIZED) {
		ASSERT_EQ(leaf, record->tag & XTRACE_ID_MASK);
		ASSERT_LE(kind, XTRACE_KIND_EXIT);
		ASSERT_NE(kind == XTRACE_KIND_ENTRY, self->open);
		ASSERT_LE(self->time, record->time);
		ASSERT_TRUE(self->open != 1 || self->frame == record->value);
		self->open = kind == XTRACE_KIND_ENTRY;
		self->frame = record->value;
		self->time = record->time;
		self->records++;
	} else if (kind == XTRACE_KIND_ARGS) {
		long argument = *(const long *)(record + 1);

		ASSERT_TRUE(self->argument < 0 || !argument || argument == self->argument + 1);
		self->argument = argument;
	} else {
		ASSERT_LE(kind, XTRACE_KIND_WOKEN);
	}
}

static void note_gap(FIXTURE_DATA(ring) * self)
{
	self->gaps++;
	self->open = -1;
	self->argument = -1;
}

static void check_chunk(struct __test_metadata *_metadata, FIXTURE_DATA(ring) * self,
			const struct xtrace_chunk *chunk)
{
	const struct xtrace_record *record = chunk->records, *end;

	ASSERT_EQ(self->next, chunk->sequence);
	ASSERT_EQ(CPU, (int)chunk->cpu);
	ASSERT_LE(sizeof(*chunk), chunk->size);
	ASSERT_GE(XTRACE_CHUNK_SIZE, (int)chunk->size);
	ASSERT_LE(self->lost, chunk->lost);
	if (chunk->lost != self->lost)
		note_gap(self);
	self->lost = chunk->lost;

	for (end = (const void *)((const char *)chunk + chunk->size); record < end; record++) {
		check_record(_metadata, self, record);
		if (record->tag >> XTRACE_KIND_SHIFT >= XTRACE_KIND_SIZED)
			record += record->tag & XTRACE_SLOTS_MASK;
	}
	ASSERT_EQ(end, record);
}

/* Reads up to @limit chunks, by the protocol in device.h. */
static void consume(struct __test_metadata *_metadata, FIXTURE_DATA(ring) * self, int limit)
{
	static _Alignas(struct xtrace_chunk) char copy[XTRACE_CHUNK_SIZE];
	__u64 head = __atomic_load_n(&self->ring->head, __ATOMIC_ACQUIRE);

	while (self->next < head && limit--) {
		__u64 tail;

		memcpy(copy, self->chunks + self->next % self->ring->nr_chunks * sizeof(copy),
		       sizeof(copy));
		__atomic_thread_fence(__ATOMIC_ACQUIRE);
		tail = __atomic_load_n(&self->ring->tail, __ATOMIC_RELAXED);
		if (tail > self->next) {
			self->next = tail;
			note_gap(self);
			continue;
		}
		check_chunk(_metadata, self, (const void *)copy);
		__atomic_store_n(&self->reader->consumed, ++self->next, __ATOMIC_RELEASE);
	}
}

static pid_t start_calls(int calls)
{
	char action[32];

	snprintf(action, sizeof(action), "leaf %d", calls);
	return abi_drive_start(CPU, action);
}

TEST_F(ring, a_reader_that_keeps_up_sees_every_record)
{
	__u64 calls = 0;

	for (int round = 0; round < 12; round++) {
		int burst = random() % 1000;
		pid_t writer = start_calls(burst);

		if (random() % 2)
			ASSERT_EQ(0, ioctl(self->fd, XTRACE_IOC_FLUSH));
		consume(_metadata, self, random() % 3);
		ASSERT_EQ(writer, waitpid(writer, NULL, 0));
		ASSERT_EQ(0, ioctl(self->fd, XTRACE_IOC_FLUSH));
		consume(_metadata, self, -1);
		calls += burst;
		ASSERT_EQ(2 * calls, self->records);
	}
	EXPECT_EQ(0ULL, self->ring->lost);
	EXPECT_EQ(0ULL, self->gaps);
}

TEST_F(ring, a_slow_reader_sees_whole_chunks_and_every_gap)
{
	const __u64 calls = 100000;
	pid_t writer = start_calls(calls);

	while (!waitpid(writer, NULL, WNOHANG)) {
		if (random() % 8 == 0)
			ASSERT_EQ(0, ioctl(self->fd, XTRACE_IOC_FLUSH));
		consume(_metadata, self, random() % 3);
		usleep(random() % 4000);
	}
	/* More than the ring holds, with no reader at all. */
	ASSERT_LT(0, waitpid(start_calls(calls), NULL, 0));
	ASSERT_EQ(0, ioctl(self->fd, XTRACE_IOC_STOP));
	consume(_metadata, self, -1);

	EXPECT_GT(4 * calls, self->records);
	if (variant->flags & XTRACE_RECORD_FLIGHT) {
		EXPECT_EQ(0ULL, self->ring->lost);
		EXPECT_EQ((long)calls - 1, self->argument);
	} else {
		/* Switches and interrupts are lost too, and so may arguments and results be. */
		EXPECT_LE(4 * calls, self->records + self->ring->lost);
		EXPECT_GE((variant->flags ? 9 : 5) * calls, self->records + self->ring->lost);
	}
}

TEST_F(ring, poll_tells_of_a_filling_ring)
{
	struct pollfd device = { .fd = self->fd, .events = POLLIN };

	abi_drive(CPU, "leaf 5000");
	EXPECT_EQ(!(variant->flags & XTRACE_RECORD_FLIGHT), poll(&device, 1, 200));
}

TEST_F(ring, any_value_in_the_readers_page_is_harmless)
{
	pid_t writer = start_calls(50000);

	while (!waitpid(writer, NULL, WNOHANG)) {
		const __u64 head = self->ring->head;
		const __u64 values[] = { 0, -1, 1ULL << 63, head + 1, head - 17, random() };

		memset(self->reader, (int)random(), ABI_PAGE);
		self->reader->consumed = values[random() % 6];
		ASSERT_LE(0, poll(&(struct pollfd){ .fd = self->fd, .events = POLLIN }, 1, 0));
		ASSERT_LE(head, __atomic_load_n(&self->ring->head, __ATOMIC_ACQUIRE));
	}

	/* A reader that comes to its senses is served as before. */
	ASSERT_EQ(0, ioctl(self->fd, XTRACE_IOC_FLUSH));
	self->reader->consumed = self->next = self->ring->head;
	abi_drive(CPU, "leaf 1000");
	ASSERT_EQ(0, ioctl(self->fd, XTRACE_IOC_STOP));
	consume(_metadata, self, -1);
	EXPECT_EQ(2000ULL, self->records);
}

int main(int argc, char **argv)
{
	leaf = abi_function("subject_leaf");
	return test_harness_run(argc, argv);
}
