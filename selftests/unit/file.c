// SPDX-License-Identifier: GPL-2.0
/* xtrace.data gives back what was written, bit for bit; and of a damaged file, what is whole. */
#include <fcntl.h>
#include <kselftest_harness.h>
#include <sys/mman.h>
#include <xtrace/device.h>

#include "base/memory.h"
#include "file/builder.h"
#include "file/format.h"
#include "file/reader.h"
#include "file/writer.h"
#include "lib/random.h"

static const struct recording_info usual_info = { .engine = "kmod", .clock_hz = 1000000000 };

struct written {
	int fd;
	off_t size;
	struct xtrace_chunk **chunks;
	size_t nr_chunks;
};

struct recipe {
	unsigned int nr_chunks, nr_cpus;
	unsigned int most_records; /* a chunk */
	unsigned int nr_ids;	   /* many make shapes collide */
	unsigned int step_bits;	   /* with 64, time goes backwards too */
	unsigned int flush_period;
};

static bool add_random_record(struct random *random, const struct recipe *recipe,
			      union chunk_buffer *buffer, uint64_t time)
{
	uint64_t payload[2 * XTRACE_SLOTS_MASK];
	size_t words;

	if (!random_one_in(random, 20)) {
		unsigned int kind = random_below(random, random_one_in(random, 9) ? 16 : 2);
		uint32_t id = random_below(random, recipe->nr_ids);

		return chunk_add_call(buffer, time, kind, id,
				      random_one_in(random, 50) ? random_bits(random) : id % 4 * 8);
	}
	words = 2 * random_magnitude(random, recipe->most_records > 100 ? 8 : 2);
	for (size_t i = 0; i < words; i++)
		payload[i] = random_bits(random);
	return chunk_add_sized(buffer, time, XTRACE_KIND_SIZED + random_below(random, 240),
			       (uint16_t)random_bits(random), random_bits(random), payload,
			       words * sizeof(*payload));
}

static struct written write_random(uint64_t seed, const struct recipe *recipe)
{
	struct written written = { .fd = memfd_create("recording", 0) };
	struct recording *recording = recording_new(&usual_info);
	struct writer *writer = writer_open(written.fd, recording);
	struct random random = { seed };
	union chunk_buffer buffer;
	uint64_t time = 0;

	for (unsigned int i = 0; i < recipe->nr_chunks; i++) {
		unsigned int records = random_below(&random, recipe->most_records);

		chunk_begin(&buffer,
			    &(struct xtrace_chunk){
				    .sequence = i,
				    .time = time,
				    .cpu = random_below(&random, recipe->nr_cpus) * 44,
				    .task = { .key = random_bits(&random), .name = "task" },
			    });
		for (bool room = true; room && records; records--) {
			/* The steps around the one that stands for "see the extras". */
			time += random_one_in(&random, 30) ?
					TIME_IN_EXTRAS - 1 + records % 3 :
					random_magnitude(&random, recipe->step_bits);
			room = add_random_record(&random, recipe, &buffer, time);
		}
		*ARRAY_APPEND(written.chunks, written.nr_chunks) = xmemdup(&buffer,
									   buffer.chunk.size);
		if (writer_add_chunk(writer, &buffer.chunk) ||
		    (random_one_in(&random, recipe->flush_period) && writer_flush(writer)))
			abort();
	}
	if (writer_close(writer))
		abort();
	recording_free(recording);
	written.size = lseek(written.fd, 0, SEEK_END);
	return written;
}

static void written_free(struct written *written)
{
	for (size_t i = 0; i < written->nr_chunks; i++)
		free(written->chunks[i]);
	free(written->chunks);
	close(written->fd);
}

struct findings {
	size_t right; /* chunks that were written, and come in their CPU's order */
	size_t wrong;
	bool damaged;
};

static struct findings read_back(const struct written *written)
{
	struct source *source = reader_open(dup(written->fd), "recording");
	struct findings findings = {};

	for (unsigned int strand = 0; strand < source->nr_strands; strand++) {
		void *cursor = source->ops->open_strand(source, strand);
		const struct xtrace_chunk *chunk;
		uint64_t least = 0;

		while ((chunk = source->ops->next_chunk(source, cursor))) {
			uint64_t at = chunk->sequence;
			bool right = at >= least && at < written->nr_chunks &&
				     chunk->size == written->chunks[at]->size &&
				     !memcmp(chunk, written->chunks[at], chunk->size);

			findings.right += right;
			findings.wrong += !right;
			least = at + 1;
		}
		source->ops->close_strand(source, cursor);
	}
	findings.damaged = source->damage[0];
	source->ops->close(source);
	return findings;
}

TEST(any_chunks_come_back_bit_for_bit)
{
	for (uint64_t seed = 0; seed < random_seeds(40); seed++) {
		const struct recipe recipe = {
			.nr_chunks = seed % 10 ? 30 : 400,
			.nr_cpus = 1 + seed % 7,
			.most_records = seed % 4 == 3 ? 3 : 2000,
			.nr_ids = seed % 3 ? 20 : XTRACE_ID_MASK + 1,
			.step_bits = seed % 5 ? 12 : 64,
			.flush_period = seed % 2 ? 10 : 1000,
		};
		struct written written = write_random(seed, &recipe);
		struct findings findings = read_back(&written);

		ASSERT_TRUE(findings.right == written.nr_chunks && !findings.wrong &&
			    !findings.damaged)
		TH_LOG("seed %ju", (uintmax_t)seed);
		written_free(&written);
	}
}

/* Eight blocks of one chunk each, in some 1,500 bytes. */
static const struct recipe small = { 8, 2, 12, 5, 10, 1 };

TEST(a_file_cut_at_any_byte_gives_what_is_whole)
{
	struct written written = write_random(1, &small);
	size_t whole = written.nr_chunks;

	for (off_t size = written.size - 1; size >= 0; size--) {
		struct findings findings;

		ASSERT_EQ(0, ftruncate(written.fd, size));
		ASSERT_TRUE(reader_recognises(written.fd));
		findings = read_back(&written);
		ASSERT_TRUE(findings.damaged && !findings.wrong && whole - findings.right <= 1)
		TH_LOG("at %jd bytes", (intmax_t)size);
		whole = findings.right;
	}
	EXPECT_EQ(0U, whole);
	written_free(&written);
}

TEST(any_changed_byte_is_noticed_and_costs_one_block_at_most)
{
	struct written written = write_random(2, &small);
	unsigned char *bytes = mmap(NULL, written.size, PROT_READ | PROT_WRITE, MAP_SHARED,
				    written.fd, 0);

	ASSERT_NE(MAP_FAILED, bytes);
	for (off_t at = 0; at < written.size; at++) {
		struct findings findings;

		bytes[at] ^= 1 << at % 8;
		ASSERT_TRUE(reader_recognises(written.fd));
		findings = read_back(&written);
		ASSERT_TRUE(findings.damaged && !findings.wrong &&
			    findings.right >= written.nr_chunks - 1)
		TH_LOG("at byte %jd", (intmax_t)at);
		bytes[at] ^= 1 << at % 8;
	}
	written_free(&written);
}

TEST(a_section_of_an_unknown_type_is_skipped)
{
	struct written written = write_random(3, &small);
	struct {
		struct section_header header;
		char payload[8];
	} section = { { SECTION_MAGIC, 99, XXH3_64bits("to come", 8), 8 }, "to come" };
	struct findings findings;

	section.header.header_checksum = section_header_checksum(&section.header);
	ASSERT_EQ((ssize_t)sizeof(section),
		  pwrite(written.fd, &section, sizeof(section), written.size));
	findings = read_back(&written);
	EXPECT_FALSE(findings.damaged);
	EXPECT_EQ(written.nr_chunks, findings.right);
	written_free(&written);
}

TEST(a_full_disk_and_a_malformed_chunk_are_errors)
{
	struct recording *recording = recording_new(&usual_info);
	struct writer *writer = writer_open(open("/dev/full", O_WRONLY), recording);
	union chunk_buffer buffer;

	chunk_begin(&buffer, &(struct xtrace_chunk){});
	EXPECT_EQ(-ENOSPC, writer_add_chunk(writer, &buffer.chunk));
	EXPECT_EQ(-ENOSPC, writer_close(writer));

	writer = writer_open(memfd_create("recording", 0), recording);
	chunk_add_sized(&buffer, 0, XTRACE_KIND_EVENT, 0, 4, "text", 4);
	buffer.chunk.size -= XTRACE_SLOT_SIZE;
	EXPECT_EQ(-EBADMSG, writer_add_chunk(writer, &buffer.chunk));
	EXPECT_EQ(-EBADMSG, writer_close(writer));
	recording_free(recording);
}

static struct source *write_and_open(struct recording *recording, const struct xtrace_chunk *chunk)
{
	int fd = memfd_create("recording", 0);
	struct writer *writer = writer_open(fd, recording);

	if (writer_add_chunk(writer, chunk) || writer_close(writer))
		abort();
	recording_free(recording);
	return reader_open(fd, "recording");
}

TEST(functions_keep_their_names_and_types)
{
	static const struct type_member minus_two = { .name = "MINUS_TWO", .value = -2 };
	static const struct value_type sign = { "enum sign", TYPE_SIGNED_ENUM, 4, 1, &minus_two };
	static const struct type_member field = { "sign", 0, &sign, 35, 3 };
	static const struct value_type holder = { "struct holder", TYPE_STRUCT, 8, 1, &field };
	struct recording *recording = recording_new(&(struct recording_info){
		.command = "a \"b\"\n", .clock_hz = 3, .start_time = UINT64_MAX - 1 });
	struct prototype *prototype =
		recording_allocate(recording, sizeof(*prototype) + sizeof(struct parameter));
	const struct recorded_function *function;
	const struct value_type *type;
	struct source *source;

	*prototype = (struct prototype){ .result = { .type = &sign, .word = WORD_NOT_CAPTURED },
					 1 };
	prototype->parameters[0] = (struct parameter){ "held", &holder, 6 };
	recording_add_function(recording,
			       &(struct recorded_function){ .id = 7,
							    .name = "f",
							    .module = "dm_mod",
							    .aliases = (const char *[]){ "g" },
							    .nr_aliases = 1,
							    .offset = 0x40,
							    .file = "f.c",
							    .line = 9,
							    .prototype = prototype });
	source = write_and_open(recording,
				&(struct xtrace_chunk){ .size = sizeof(struct xtrace_chunk) });

	EXPECT_STREQ("a \"b\"\n", source->recording->info.command);
	EXPECT_EQ(UINT64_MAX - 1, source->recording->info.start_time);
	function = recording_function(source->recording, 7);
	ASSERT_NE(NULL, function);
	EXPECT_STREQ("dm_mod", function->module);
	EXPECT_STREQ("g", function->aliases[0]);
	EXPECT_STREQ("f.c", function->file);
	EXPECT_TRUE(function->offset == 0x40 && function->line == 9);
	EXPECT_EQ(WORD_NOT_CAPTURED, function->prototype->result.word);
	EXPECT_EQ(6, function->prototype->parameters[0].word);
	type = function->prototype->parameters[0].type;
	EXPECT_STREQ("struct holder", type->name);
	EXPECT_TRUE(type->members[0].bit_offset == 35 && type->members[0].bit_size == 3);
	EXPECT_EQ(function->prototype->result.type, type->members[0].type);
	EXPECT_EQ(-2, type->members[0].type->members[0].value);
	source->ops->close(source);
}

TEST(a_flight_recording_starts_at_its_oldest_chunk)
{
	struct recording *recording =
		recording_new(&(struct recording_info){ .clock_hz = 500000000,
							.start_time = 100,
							.start_realtime = 7,
							.flags = XTRACE_RECORD_FLIGHT });
	struct source *source = write_and_open(
		recording, &(struct xtrace_chunk){ .sequence = 50,
						   .time = 1100,
						   .size = sizeof(struct xtrace_chunk) });

	EXPECT_EQ(1100U, source->recording->info.start_time);
	EXPECT_EQ(2007U, source->recording->info.start_realtime);
	EXPECT_EQ(0U, source->recording->lost);
	source->ops->close(source);
}

TEST(clock_readings_become_nanoseconds_without_drift)
{
	struct random random = { 4 };

	for (int i = 0; i < 100000; i++) {
		struct recording recording = { .info.clock_hz = 1000000 +
								random_magnitude(&random, 33) };
		uint64_t ticks = random_magnitude(&random, 52);
		uint64_t exact = (unsigned __int128)ticks * 1000000000 / recording.info.clock_hz;

		ASSERT_LE(recording_time(&recording, ticks) - exact, 1U);
	}
}

TEST_HARNESS_MAIN
