// SPDX-License-Identifier: GPL-2.0
/* The rules of xtrace/record.h that the simulated machine of pairing.c does not reach. */
#include <kselftest_harness.h>

#include "summary/histogram.h"
#include "calls/calls.h"
#include "decode/input.h"
#include "lib/random.h"
#include "lib/synthetic.h"

#define PATH "calls.data"
#define FRAME 0x10000

static struct synthetic *s;
static char told[1 << 17];

static void begin(void)
{
	s = synthetic_open(PATH, NULL);
	synthetic_task(s, 0, 1, "task");
}

static void record(uint64_t time, unsigned int kind, const char *name, uint32_t frame)
{
	synthetic_raw(s, time, kind, synthetic_function(s, name), frame);
}

static void read_calls(const struct calls_options *options, const struct calls_ops *ops,
		       void *context)
{
	struct source *source;

	synthetic_close(s, 1000000);
	source = input_open(PATH, NULL);
	calls_read(source, options, ops, context);
	source->ops->close(source);
	unlink(PATH);
}

static void tell(void *out, struct call *call)
{
	fprintf(out, "%s%s/%u=", ftell(out) ? " " : "", call->function->name, call->depth);
	if (call->ending == CALL_COMPLETE)
		fprintf(out, "%ju", (uintmax_t)call->duration);
	else
		fputs(call_ending_name(call->ending), out);
}

/* "name/depth=duration" for each call, in the order in which they end. */
static const char *outcome_with(struct calls_options options)
{
	FILE *out = fmemopen(told, sizeof(told), "w");

	read_calls(&options, &(struct calls_ops){ .end = tell }, out);
	fclose(out);
	return told;
}

#define EXPECT_OUTCOME(expected, ...)                                                  \
	do {                                                                           \
		const char *got = outcome_with((struct calls_options){ __VA_ARGS__ }); \
                                                                                       \
		EXPECT_STREQ(expected, got);                                           \
	} while (0)

TEST(an_exit_below_a_bpf_trampoline_ends_its_call)
{
	begin();
	record(10, XTRACE_KIND_ENTRY, "a", FRAME);
	record(30, XTRACE_KIND_EXIT, "a", FRAME - 96);
	EXPECT_OUTCOME("a/0=20");
}

static void catch (uint64_t start, const char *name, uint32_t frame)
{
	const struct {
		struct xtrace_caught call;
		struct xtrace_task task;
	} payload = { { start, 1000000, frame }, { .key = 2, .tid = 2, .name = "caught" } };

	synthetic_sized(s, start, XTRACE_KIND_CAUGHT, 0, synthetic_function(s, name), &payload,
			sizeof(payload));
}

TEST(a_caught_call_outlasts_a_loss_that_ends_those_inside_it)
{
	begin();
	catch (10, "a", FRAME);
	synthetic_task(s, 50, 2, "caught");
	record(60, XTRACE_KIND_ENTRY, "b", FRAME - 64);
	synthetic_drop(s, true);
	record(70, XTRACE_KIND_EXIT, "b", FRAME - 64);
	synthetic_drop(s, false);
	record(110, XTRACE_KIND_EXIT, "a", FRAME);
	EXPECT_OUTCOME("b/1=lost a/0=100");
}

TEST(caught_calls_nest_no_deeper_than_others)
{
	begin();
	for (uint32_t i = 0; i < 2 * CALLS_MAX_DEPTH; i++)
		catch (10 + i, "a", FRAME - i);
	EXPECT_EQ(0, strncmp(outcome_with((struct calls_options){}), "a/4095=", 7));
}

TEST(an_abandoned_call_takes_those_that_jumped_to_it_along)
{
	begin();
	record(10, XTRACE_KIND_ENTRY, "outer", FRAME + 64);
	record(20, XTRACE_KIND_ENTRY, "a", FRAME);
	record(30, XTRACE_KIND_TAIL, "a", FRAME);
	record(30, XTRACE_KIND_ENTRY, "b", FRAME);
	record(40, XTRACE_KIND_ABANDON, "b", FRAME);
	record(50, XTRACE_KIND_EXIT, "outer", FRAME + 64);
	EXPECT_OUTCOME("b/2=no-exit a/1=no-exit outer/0=40");
}

TEST(a_missed_exit_never_makes_a_call_long)
{
	begin();
	record(10, XTRACE_KIND_ENTRY, "outer", FRAME + 64);
	record(20, XTRACE_KIND_ENTRY, "a", FRAME);
	record(30, XTRACE_KIND_ENTRY, "a", FRAME);
	record(35, XTRACE_KIND_EXIT, "a", FRAME);
	record(40, XTRACE_KIND_ENTRY, "b", FRAME);
	record(50, XTRACE_KIND_EXIT, "outer", FRAME + 64);
	EXPECT_OUTCOME("a/1=no-exit a/1=5 b/1=no-exit outer/0=40");
}

TEST(a_return_of_a_call_that_is_not_open_means_nothing)
{
	begin();
	record(10, XTRACE_KIND_RETURN, "a", FRAME);
	record(20, XTRACE_KIND_EXIT, "b", FRAME + 64);
	EXPECT_OUTCOME("b/0=no-entry");
}

TEST(a_call_across_a_gap_is_incomplete_once)
{
	begin();
	synthetic_enter(s, 10, "a");
	synthetic_drop(s, true);
	synthetic_call(s, 20, 30, "b");
	synthetic_drop(s, false);
	synthetic_exit(s, 40);
	synthetic_call(s, 50, 55, "a");
	EXPECT_OUTCOME("a/0=lost a/0=5");
}

TEST(a_function_that_is_turned_off_leaves_the_others_whole)
{
	begin();
	record(10, XTRACE_KIND_ENTRY, "outer", FRAME + 64);
	record(20, XTRACE_KIND_ENTRY, "off", FRAME);
	record(30, XTRACE_KIND_ENTRY, "inner", FRAME - 64);
	synthetic_sized(s, 35, XTRACE_KIND_OFF, XTRACE_OFF_DISABLED, synthetic_function(s, "off"),
			NULL, 0);
	record(40, XTRACE_KIND_EXIT, "inner", FRAME - 64);
	record(50, XTRACE_KIND_ENTRY, "later", FRAME - 8);
	record(55, XTRACE_KIND_EXIT, "later", FRAME - 8);
	record(60, XTRACE_KIND_EXIT, "outer", FRAME + 64);
	EXPECT_OUTCOME("inner/2=10 off/1=no-exit later/1=5 outer/0=50");
}

TEST(a_record_that_is_older_than_its_predecessor_is_raised)
{
	begin();
	synthetic_call(s, 20, 30, "handler");
	synthetic_call(s, 15, 40, "interrupted");
	EXPECT_OUTCOME("handler/0=10 interrupted/0=10");
}

TEST(exec_from_a_thread_keeps_its_calls_open)
{
	begin();
	synthetic_enter(s, 10, "execve");
	synthetic_sized(s, 20, XTRACE_KIND_TASK, XTRACE_TASK_RENAMED, 0,
			&(struct xtrace_task){ .key = 1, .tid = 9, .pid = 9 },
			sizeof(struct xtrace_task));
	synthetic_exit(s, 30);
	synthetic_enter(s, 40, "do_exit");
	synthetic_leave(s, 50, XTRACE_LEAVE_DEAD);
	EXPECT_OUTCOME("execve/0=20 do_exit/0=task-exited");
}

TEST(tail_calls_can_be_split_at_the_jump)
{
	begin();
	synthetic_enter(s, 10, "a");
	synthetic_tail(s, 30, "b");
	synthetic_exit(s, 100);
	record(110, XTRACE_KIND_ENTRY, "c", FRAME);
	record(115, XTRACE_KIND_TAIL_HOOKED, "c", FRAME);
	record(190, XTRACE_KIND_RETURN, "c", FRAME);
	EXPECT_OUTCOME("a/0=20 b/0=70 c/0=5", .split_tail_calls = true);
}

TEST(nesting_beyond_the_limit_makes_calls_incomplete_and_reading_goes_on)
{
	uint64_t time = 0;

	begin();
	for (int i = 0; i <= CALLS_MAX_DEPTH; i++)
		synthetic_enter(s, ++time, "a");
	for (int i = 0; i <= CALLS_MAX_DEPTH; i++)
		synthetic_exit(s, ++time);
	synthetic_call(s, time, time + 7, "b");
	EXPECT_OUTCOME("a/0=too-deep a/0=1 b/0=7", .depth = 1);
}

static void note_time(void *time, struct call *call)
{
	*(struct split *)time = call->time;
}

TEST(a_call_that_ends_inside_an_interrupt_has_its_share_of_it)
{
	struct split time = {};

	begin();
	synthetic_enter(s, 10, "a");
	synthetic_sized(s, 40, XTRACE_KIND_IRQ_ENTER, XTRACE_IRQ_SOFT, 1, NULL, 0);
	synthetic_exit(s, 45);
	synthetic_raw(s, 50, XTRACE_KIND_RETURN, 1, FRAME);
	read_calls(&(struct calls_options){}, &(struct calls_ops){ .end = note_time }, &time);
	EXPECT_EQ(30U, time.ns[STATE_RUNNING]);
	EXPECT_EQ(5U, time.ns[STATE_INTERRUPT]);
}

static void note_outermost(void *duration, struct call *call)
{
	if (!call->depth)
		*(uint64_t *)duration = call->duration;
}

TEST(foresight_reaches_the_end_of_a_call_with_very_many_inside)
{
	uint64_t duration = 0;

	begin();
	synthetic_enter(s, 0, "outer");
	for (uint64_t time = 0; time < 600000; time += 2)
		synthetic_call(s, time, time + 1, "inner");
	synthetic_exit(s, 654321);
	read_calls(&(struct calls_options){},
		   &(struct calls_ops){ note_outermost, .foresee = true }, &duration);
	EXPECT_EQ(654321U, duration);
}

static int compare_numbers(const void *first, const void *second)
{
	uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;

	return (a > b) - (a < b);
}

TEST(every_rank_is_within_one_percent)
{
	for (struct random random = {}; random.seed < random_seeds(60); random.seed++) {
		struct histogram halves[2] = {};
		uint64_t values[1000];
		size_t count = 1 + random_below(&random, 1000);

		for (size_t i = 0; i < count; i++) {
			values[i] = random_magnitude(&random, 5 + random.seed % 60);
			histogram_add(&halves[i % 2], values[i]);
		}
		histogram_merge(&halves[0], &halves[1]);
		qsort(values, count, sizeof(*values), compare_numbers);
		ASSERT_EQ(values[0], halves[0].min);
		ASSERT_EQ(values[count - 1], halves[0].max);
		for (unsigned int percent = 1; percent <= 100; percent++) {
			uint64_t exact = values[(count * percent + 99) / 100 - 1];
			uint64_t got = histogram_percentile(&halves[0], percent);

			ASSERT_LE(got > exact ? got - exact : exact - got, exact / 100);
		}
		histogram_clear(&halves[0]);
		histogram_clear(&halves[1]);
	}
}

TEST(a_bucket_counts_beyond_sixteen_bits)
{
	struct histogram part = {}, sum = {};

	for (int i = 0; i < 200000; i++)
		histogram_add(&part, 10 + i % 4 / 3);
	histogram_merge(&sum, &part);
	histogram_merge(&sum, &part);
	EXPECT_EQ(150000U, histogram_bucket_count(&part, 10));
	EXPECT_EQ(300000U, histogram_bucket_count(&sum, 10));
	EXPECT_EQ(100000U, histogram_bucket_count(&sum, 11));
	histogram_clear(&part);
	histogram_clear(&sum);
}

TEST_HARNESS_MAIN
