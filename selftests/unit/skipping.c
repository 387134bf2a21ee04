// SPDX-License-Identifier: GPL-2.0
/* Outlines and threads make reading faster, and change nothing of what is read. */
#include <kselftest_harness.h>

#include "base/memory.h"
#include "calls/calls.h"
#include "decode/input.h"
#include "file/builder.h"
#include "lib/machine.h"
#include "lib/random.h"
#include "lib/synthetic.h"

#define PATH "skipping.data"
#define STEPS 6000

struct digest {
	uint64_t sum, calls, joins;
};

static uint64_t hash_of_capture(const struct capture *capture)
{
	uint64_t hash = 0;

	/* An outline raises the times of records, which values have no use for. */
	for (unsigned int i = 0; capture && i < capture->nr_slots;
	     i += 1 + payload_slots(&capture->records[i]))
		hash = XXH3_64bits_withSeed(&capture->records[i + 1],
					    (size_t)payload_slots(&capture->records[i]) *
						    XTRACE_SLOT_SIZE,
					    hash);
	return hash;
}

static void digest_call(void *context, struct call *call)
{
	const uint64_t facts[] = {
		call->id,
		call->thread->tid,
		call->cpu,
		call->depth,
		call->ending,
		call->start,
		call->end,
		call->self,
		call->tail_called,
		call->reopened,
		call->in_interrupt,
		call->descendants,
		call->parent ? call->parent->id : 0,
		XXH3_64bits(&call->time, sizeof(call->time)),
		XXH3_64bits(&call->own, sizeof(call->own)),
		XXH3_64bits(&call->outermost, sizeof(call->outermost)),
		hash_of_capture(call->arguments),
		hash_of_capture(call->result),
	};
	struct digest *digest = context;

	digest->sum += XXH3_64bits(facts, sizeof(facts));
	digest->calls++;
}

static void digest_mark(void *context, const struct mark *mark)
{
	const uint64_t facts[] = { mark->kind, mark->time, mark->lost, mark->has_call,
				   mark->call_duration };

	((struct digest *)context)->sum += XXH3_64bits(facts, sizeof(facts));
}

static void *fork_digest(const void *context)
{
	return xcalloc(1, sizeof(struct digest));
}

static void join_digest(void *context, void *later)
{
	struct digest *digest = context, *part = later;

	digest->sum += part->sum;
	digest->calls += part->calls;
	digest->joins++;
}

static struct digest digest_of(struct source *source, const struct calls_options *options,
			       unsigned int threads)
{
	static const struct calls_ops ops = {
		.end = digest_call,
		.mark = digest_mark,
		.any_order = true,
		.fork = fork_digest,
		.join = join_digest,
		.release = free,
	};
	struct digest digest = {};
	char number[16];

	snprintf(number, sizeof(number), "%u", threads);
	setenv("XTRACE_THREADS", number, 1);
	calls_read(source, options, &ops, &digest);
	return digest;
}

static struct digest plain_digest_of(struct source *source, const struct calls_options *options)
{
	const struct skipping_ops *skipping = source->skipping;
	struct digest digest;

	source->skipping = NULL;
	digest = digest_of(source, options, 1);
	source->skipping = skipping;
	return digest;
}

static struct source *simulate(uint64_t seed)
{
	const struct machine_plan plan = { seed, STEPS, 1 + seed % 4, .lossy = seed % 3 == 0 };

	free(machine_run(PATH, &plan).calls);
	return input_open(PATH, NULL);
}

static bool has_even_id(const void *context, const struct recorded_function *function)
{
	return function->id % 2 == 0;
}

static struct calls_options some_options(uint64_t seed)
{
	static const uint32_t pids[] = { 3, 5, 14 };
	const struct calls_options ways[] = {
		{},
		{ .compensate = true },
		{ .compensate = true, .min_time = 700 },
		{ .shows = has_even_id, .depth = 3 },
		{ .pids = pids, .nr_pids = ARRAY_SIZE(pids) },
		{ .split_tail_calls = true },
		{ .compensate = true, .from = 15 * STEPS, .to = 50 * STEPS },
	};

	return ways[seed % ARRAY_SIZE(ways)];
}

TEST(a_late_start_finds_the_same_calls_open)
{
	for (uint64_t seed = 0; seed < random_seeds(21); seed++) {
		struct source *source = simulate(seed);
		struct calls_options options = some_options(seed);

		for (int tenths = 1; tenths < 10; tenths += 2) {
			options.from = source->recording->stop_time / 10 * tenths;
			options.to = options.from + STEPS;
			ASSERT_EQ(plain_digest_of(source, &options).sum,
				  digest_of(source, &options, 1).sum)
			TH_LOG("seed %ju, from %ju", (uintmax_t)seed, (uintmax_t)options.from);
		}
		source->ops->close(source);
	}
}

TEST(every_slice_is_used_and_the_calls_are_the_same)
{
	for (uint64_t seed = 0; seed < random_seeds(28); seed++) {
		const struct calls_options options = some_options(seed);
		struct source *source = simulate(seed);
		struct digest whole = plain_digest_of(source, &options);
		uint64_t mean_cost = source->mean_cost_ps;
		unsigned int threads = 2 + seed % 11;
		struct digest sliced = digest_of(source, &options, threads);

		ASSERT_GT(whole.calls, 0);
		ASSERT_EQ(whole.sum, sliced.sum) TH_LOG("seed %ju", (uintmax_t)seed);
		ASSERT_EQ(threads - 1, sliced.joins) TH_LOG("seed %ju", (uintmax_t)seed);
		ASSERT_EQ(mean_cost, source->mean_cost_ps);
		source->ops->close(source);
	}
}

/* Records in no sensible order, whose times stand still, leap and go back. */
static struct source *scramble(uint64_t seed)
{
	struct synthetic *s = synthetic_open(PATH, NULL);
	struct random random = { seed };
	uint64_t now = 1000;

	for (unsigned int cpu = 0; cpu < 2; cpu++) {
		synthetic_cpu(s, cpu);
		synthetic_task(s, now, 100 + cpu, "task");
	}
	for (int i = 0; i < STEPS; i++) {
		uint32_t id = synthetic_function(s, random_one_in(&random, 2) ? "a" : "b");
		uint32_t frame = 0x2000 * random_below(&random, 2) + 16 * random_below(&random, 3);
		uint64_t time = (now += random_magnitude(&random, 18)) -
				random_magnitude(&random, 8);
		unsigned int kind = random_below(&random, random_one_in(&random, 4) ?
								  XTRACE_KIND_JUMPED + 1 :
								  2);

		synthetic_cpu(s, random_below(&random, 2));
		if (random_one_in(&random, 30))
			synthetic_sized(s, time, XTRACE_KIND_IRQ_ENTER + random_below(&random, 2),
					0, 0, NULL, 0);
		else
			synthetic_raw(s, time, kind, id, frame);
		if (random_one_in(&random, 300))
			synthetic_flush(s);
	}
	synthetic_close(s, now);
	return input_open(PATH, NULL);
}

TEST(a_slice_that_began_in_a_wrong_state_is_read_again)
{
	const struct calls_options options = { .compensate = true };
	uint64_t joins = 0, cuts = 0;

	for (uint64_t seed = 0; seed < random_seeds(20); seed++, cuts += 7) {
		struct source *source = scramble(seed);
		struct digest sliced = digest_of(source, &options, 8);

		ASSERT_EQ(plain_digest_of(source, &options).sum, sliced.sum)
		TH_LOG("seed %ju", (uintmax_t)seed);
		joins += sliced.joins;
		source->ops->close(source);
	}
	EXPECT_GT(joins, 0);
	EXPECT_LT(joins, cuts);
}

/* Each system call has its stack at another offset, and one in ten is interrupted. */
static void make_system_calls(struct synthetic *s, uint64_t *now, int count)
{
	uint32_t outer = synthetic_function(s, "outer"), inner = synthetic_function(s, "inner");

	for (int i = 0; i < count; i++) {
		uint32_t frame = 0x100000 - 16 * (i * 37 % 64);

		synthetic_raw(s, ++*now, XTRACE_KIND_ENTRY, outer, frame);
		synthetic_arguments(s, (uint64_t[]){ i }, 1);
		if (i % 10 == 0) {
			synthetic_sized(s, ++*now, XTRACE_KIND_IRQ_ENTER, 0, 11, NULL, 0);
			synthetic_raw(s, ++*now, XTRACE_KIND_ENTRY, inner, 0x900000);
			synthetic_raw(s, ++*now, XTRACE_KIND_EXIT, inner, 0x900000);
			synthetic_sized(s, ++*now, XTRACE_KIND_IRQ_EXIT, 0, 11, NULL, 0);
		}
		synthetic_raw(s, ++*now, XTRACE_KIND_TAIL, outer, frame);
		synthetic_raw(s, ++*now, XTRACE_KIND_ENTRY, inner, frame);
		synthetic_raw(s, ++*now, XTRACE_KIND_EXIT, inner, frame);
		synthetic_result(s, 0);
	}
}

TEST(an_outline_is_a_small_part_of_its_block)
{
	struct synthetic *s = synthetic_open(PATH, NULL);
	const struct chunk_run *run;
	uint64_t now = 0, slots = 0;
	struct source *source;
	void *cursor;

	synthetic_task(s, now, 100, "task");
	make_system_calls(s, &now, 5000);
	synthetic_close(s, now);

	source = input_open(PATH, NULL);
	cursor = source->ops->open_strand(source, 0);
	while ((run = source->skipping->next_outline(source, cursor, now + 1)))
		slots += chunk_end(run->chunk) - run->chunk->records;
	EXPECT_GT(slots, 2 * 64);
	EXPECT_LT(slots, 200);
	EXPECT_EQ(NULL, source->ops->next_chunk(source, cursor));
	source->ops->close_strand(source, cursor);
	source->ops->close(source);
}

TEST(a_call_keeps_its_values_and_its_trigger_across_blocks)
{
	struct synthetic *s = synthetic_open(PATH, NULL);
	uint32_t id = synthetic_function(s, "slow");
	struct calls_options options = {};
	struct source *source;
	uint64_t now = 0;

	synthetic_task(s, now, 100, "task");
	synthetic_raw(s, ++now, XTRACE_KIND_ENTRY, synthetic_function(s, "long"), 0x100800);
	synthetic_arguments(s, (uint64_t[]){ 7, 8 }, 2);
	synthetic_string(s, 1, "/etc/passwd");
	make_system_calls(s, &now, 100);
	synthetic_raw(s, ++now, XTRACE_KIND_ENTRY, id, 0x100000);
	synthetic_raw(s, now, XTRACE_KIND_TAIL_HOOKED, id, 0x100000);
	synthetic_raw(s, now += 50, XTRACE_KIND_RETURN, id, 0x100000);
	synthetic_flush(s);
	options.from = ++now;
	synthetic_sized(s, ++now, XTRACE_KIND_TRIGGER, 0, id, NULL, 0);
	make_system_calls(s, &now, 100);
	synthetic_raw(s, ++now, XTRACE_KIND_EXIT, synthetic_function(s, "long"), 0x100800);
	synthetic_result(s, 5);
	synthetic_close(s, now);

	source = input_open(PATH, NULL);
	EXPECT_EQ(plain_digest_of(source, &options).sum, digest_of(source, &options, 1).sum);
	options.from = 0;
	EXPECT_EQ(plain_digest_of(source, &options).sum, digest_of(source, &options, 6).sum);
	source->ops->close(source);
}

TEST_HARNESS_MAIN
