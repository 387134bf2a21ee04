// SPDX-License-Identifier: GPL-2.0
/* Pairing agrees with the books of a simulated machine, whatever that machine does. */
#include <kselftest_harness.h>

#include "calls/pass.h"
#include "summary/profile.h"
#include "summary/tree.h"
#include "decode/input.h"
#include "decode/live.h"
#include "lib/machine.h"
#include "lib/random.h"

#define PATH "pairing.data"
#define STEPS 6000

struct trial {
	struct __test_metadata *metadata;
	struct machine_plan plan;
	struct machine_books books;
	struct source *source;
	struct calls_options options;
	bool same_depths;
	size_t entered, complete;
};

#define for_each_trial(trial, usual, ...)                                          \
	for (struct trial trial = { _metadata, { .steps = STEPS, __VA_ARGS__ } };  \
	     trial.plan.seed < random_seeds(usual) && (begin_trial(&trial), true); \
	     end_trial(&trial))

static void begin_trial(struct trial *trial)
{
	trial->plan.nr_cpus = 1 + trial->plan.seed % 8;
	trial->books = machine_run(PATH, &trial->plan);
	trial->source = input_open(PATH, NULL);
}

static void end_trial(struct trial *trial)
{
	trial->source->ops->close(trial->source);
	free(trial->books.calls);
	unlink(PATH);
	trial->plan.seed++;
	*trial = (struct trial){ trial->metadata, trial->plan };
}

static void check(const struct trial *trial, bool holds, const char *what, int line)
{
	struct __test_metadata *_metadata = trial->metadata;

	if (holds)
		return;
	TH_LOG("line %d, seed %ju: %s", line, (uintmax_t)trial->plan.seed, what);
	abort();
}

#define CHECK(trial, condition) check(trial, condition, #condition, __LINE__)

static void check_call(void *context, struct call *call)
{
	struct trial *trial = context;
	uint64_t origin = trial->plan.start_time;
	const struct true_call *truth = machine_call_at(&trial->books, origin + call->start);

	trial->entered += call->ending != CALL_NO_ENTRY && !call->reopened;
	if (call->ending != CALL_COMPLETE) {
		CHECK(trial, !call->duration && !call->self && !split_sum(&call->time));
		return;
	}
	trial->complete++;
	CHECK(trial, truth && truth->id == call->function->id && truth->tid == call->thread->tid);
	CHECK(trial, truth->end == origin + call->end && truth->cpu == call->cpu);
	CHECK(trial, call->duration == truth->end - truth->start && call->self == truth->self);
	CHECK(trial, split_sum(&call->time) == call->duration);
	if (!trial->plan.lossy) {
		CHECK(trial, !memcmp(&call->time, &truth->time, sizeof(call->time)));
		CHECK(trial, call->in_interrupt == truth->in_interrupt);
	}
	CHECK(trial, !trial->same_depths || call->depth == truth->depth);
}

static void ignore(void *context, struct call *call)
{
}

/* Each takes another way through pairing: in order, running ahead, with foresight, and with that only for --min-time. */
static const struct calls_ops checking_ops[] = {
	{ .end = check_call },
	{ .end = check_call, .any_order = true },
	{ .end = check_call, .foresee = true },
	{ .begin = ignore, .end = check_call, .any_order = true },
};

/* Every call that the options leave is there, once, and is complete if it ended in time. */
static void check_all(struct trial *trial)
{
	const struct calls_options *options = &trial->options;
	uint64_t from = trial->plan.start_time + options->from, to = options->to ?: UINT64_MAX;
	size_t entered = 0, complete = 0;

	calls_read(trial->source, options,
		   &checking_ops[trial->plan.seed % ARRAY_SIZE(checking_ops)], trial);
	for (size_t i = 0; i < trial->books.nr_calls; i++) {
		const struct true_call *call = &trial->books.calls[i];

		if (!call->entry_logged || call->start < from || call->start > to ||
		    (options->depth && call->depth >= options->depth) ||
		    (options->nr_pids && call->tid != options->pids[0]) ||
		    (options->shows && call->id % 2))
			continue;
		entered++;
		complete += call->end && call->end <= to &&
			    call->end - call->start >= options->min_time;
	}
	CHECK(trial, options->min_time || trial->entered == entered);
	if (trial->plan.lossy)
		CHECK(trial, trial->complete < complete && trial->complete > complete / 2);
	else
		CHECK(trial, trial->complete == complete);
}

TEST(every_call_has_its_true_times)
{
	for_each_trial(trial, 40) {
		trial.same_depths = true;
		check_all(&trial);
		CHECK(&trial, trial.complete > STEPS / 10);
	}
}

TEST(with_losses_a_call_is_right_or_incomplete)
{
	for_each_trial(trial, 80, .lossy = true)
		check_all(&trial);
}

TEST(calls_open_at_the_start_do_not_mislead)
{
	for_each_trial(trial, 20, .start_time = 20 * STEPS)
		check_all(&trial);
}

static bool has_even_id(const void *context, const struct recorded_function *function)
{
	return function->id % 2 == 0;
}

TEST(narrowing_hides_calls_and_changes_no_number)
{
	for_each_trial(trial, 40) {
		const struct calls_options ways[] = {
			{ .shows = has_even_id },
			{ .pids = (uint32_t[]){ 3 }, .nr_pids = 1 },
			{ .min_time = 700 },
			{ .depth = 2 },
			{ .from = 15 * STEPS, .to = 30 * STEPS },
		};

		trial.options = ways[trial.plan.seed % 5];
		trial.same_depths = !trial.options.shows;
		check_all(&trial);
	}
}

static void remember(void *context, struct call *call)
{
	call->data = memcpy(malloc(sizeof(*call)), call, sizeof(*call));
}

static void compare_with_forecast(void *context, struct call *call)
{
	struct call *forecast = call->data;
	struct trial *trial = context;

	CHECK(trial, forecast->ending == call->ending && forecast->end == call->end);
	CHECK(trial, forecast->duration == call->duration && forecast->self == call->self);
	CHECK(trial, forecast->has_children || !call->descendants);
	trial->complete++;
	free(forecast);
}

TEST(foresight_is_hindsight)
{
	static const struct calls_ops ops = { remember, compare_with_forecast, .foresee = true };

	for_each_trial(trial, 10, .lossy = true) {
		trial.options.compensate = trial.plan.seed % 2;
		calls_read(trial.source, &trial.options, &ops, &trial);
		CHECK(&trial, trial.complete);
	}
}

static void digest(void *sum, struct call *call)
{
	const uint64_t facts[] = {
		call->function->id,
		call->thread->tid,
		call->depth,
		call->ending,
		call->start,
		call->end,
		call->self,
		call->tail_called,
		call->reopened,
		call->descendants,
		XXH3_64bits(&call->time, sizeof(call->time)),
		XXH3_64bits(&call->own, sizeof(call->own)),
		XXH3_64bits(&call->outermost, sizeof(call->outermost)),
	};

	*(uint64_t *)sum += XXH3_64bits(facts, sizeof(facts));
}

static uint64_t digest_without_fast_path(const struct trial *trial)
{
	static const struct calls_ops ops = { .end = digest };
	uint64_t sum = 0;
	struct calls *pass = pass_open(trial->source, &trial->options, &ops, &sum);

	pass_start(pass);
	do
		pass->takes_fast_path = false;
	while (pass_step(pass));
	pass_free(pass);
	return sum;
}

TEST(the_fast_ways_give_what_the_slow_one_does)
{
	for_each_trial(trial, 24, .lossy = true) {
		uint64_t sums[3] = {};

		if (trial.plan.seed % 3 == 1)
			trial.options = (struct calls_options){ .shows = has_even_id, .depth = 5 };
		else if (trial.plan.seed % 3 == 2)
			trial.options = (struct calls_options){ .from = 9 * STEPS,
								.to = 40 * STEPS };
		trial.options.min_time = trial.plan.seed % 4 ? 0 : 700;
		for (int i = 0; i < 3; i++) {
			struct calls_ops ops = checking_ops[i];

			ops.end = digest;
			calls_read(trial.source, &trial.options, &ops, &sums[i]);
		}
		CHECK(&trial, sums[0] && sums[0] == sums[1] && sums[0] == sums[2]);
		CHECK(&trial, sums[0] == digest_without_fast_path(&trial));
	}
}

static void check_compensated(void *context, struct call *call)
{
	struct trial *trial = context;
	const struct true_call *truth = machine_call_at(&trial->books, call->start);

	if (call->ending != CALL_COMPLETE)
		return;
	CHECK(trial, call->self <= call->duration && split_sum(&call->time) == call->duration);
	CHECK(trial, call->self <= truth->self);
	for (enum state state = 0; state < NR_STATES; state++)
		CHECK(trial, call->time.ns[state] <= truth->time.ns[state]);
	CHECK(trial, call->time.ns[STATE_SLEEPING] == truth->time.ns[STATE_SLEEPING]);
	CHECK(trial, call->end - call->start - call->duration <=
			     (5500 + 12500 * call->descendants) / 1000);
	trial->complete += call->duration < call->end - call->start;
}

TEST(compensation_takes_no_more_than_the_cost_and_nothing_from_sleep)
{
	for_each_trial(trial, 10) {
		trial.options.compensate = true;
		calls_read(trial.source, &trial.options,
			   &(struct calls_ops){ .end = check_compensated }, &trial);
		CHECK(&trial, trial.complete);
	}
}

/* The time for which a complete call of @id, or for 0 of any function, was open in some task. */
static uint64_t time_covered(const struct machine_books *books, uint32_t id)
{
	uint64_t covered_until[256] = {}, sum = 0;

	for (const struct true_call *call = books->calls; call < books->calls + books->nr_calls;
	     call++) {
		if (!call->end || (id && call->id != id) || call->start < covered_until[call->tid])
			continue;
		sum += call->end - call->start;
		covered_until[call->tid] = call->end;
	}
	return sum;
}

TEST(totals_count_no_moment_twice)
{
	for_each_trial(trial, 10) {
		struct profile profile = {};
		struct tree tree = {};
		uint64_t self = 0;

		calls_read(trial.source, &trial.options, &profile_ops, &profile);
		for (size_t i = 0; i < profile.nr_rows; i++) {
			const struct profile_row *row = profile.rows[i];

			CHECK(&trial, split_sum(&row->total) ==
					      time_covered(&trial.books, row->function->id));
			self += row->self;
		}
		CHECK(&trial, self == time_covered(&trial.books, 0));
		tree_read(&tree, trial.source, &trial.options, &(struct tree_reader){});
		CHECK(&trial, split_sum(&tree.root.total) == self);
		tree_clear(&tree);
		profile_clear(&profile);
	}
}

TEST(a_live_source_gives_the_same_calls)
{
	for_each_trial(trial, 8) {
		struct source *file = trial.source, *live = live_open(file->recording);
		struct calls *calls = calls_open(live, &trial.options, &checking_ops[1], &trial);
		size_t complete = 0;

		for (unsigned int strand = 0; strand < file->nr_strands; strand++) {
			void *cursor = file->ops->open_strand(file, strand);
			const struct xtrace_chunk *chunk;

			while ((chunk = file->ops->next_chunk(file, cursor)))
				live_add_chunk(live, chunk);
			file->ops->close_strand(file, cursor);
		}
		for (uint64_t clock = 0; clock <= file->recording->stop_time + 1000; clock += 1000)
			calls_advance(calls, clock);
		calls_close(calls);
		live->ops->close(live);
		for (size_t i = 0; i < trial.books.nr_calls; i++)
			complete += !!trial.books.calls[i].end;
		CHECK(&trial, trial.complete == complete);
	}
}

TEST_HARNESS_MAIN
