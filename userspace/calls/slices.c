// SPDX-License-Identifier: GPL-2.0
/*
 * Each thread skips to the start of its slice of time, and pairs the records in it. It inherits
 * the calls that are open there, without the sums of what they have called so far, so their ends
 * are deferred. Then the slices are joined in order: the open calls of each hand their sums to
 * their heirs in the next, whose deferred ends can then be worked out.
 *
 * Skipping takes the records to be well formed. So a slice is used only if it began in the state
 * in which the one before it ended. Otherwise that one goes on through it. Either way the result
 * is that of a single pass.
 */
#include "calls/slices.h"

#include <math.h>
#include <xxhash.h>

#include "base/parallel.h"
#include "calls/account.h"
#include "calls/pass.h"

#define RECORDS_PER_SLICE 500000
/* For all slices together; and what one is taken to need besides its cursors. */
#define SLICES_MEMORY (64U << 20)
#define SLICE_MEMORY (4U << 20)
/* Skipping a record takes about this share of the time of pairing it. */
#define SKIPPING_COST 0.25

struct slice {
	struct calls *pass;
	struct calls_options options;
	uint64_t start, end;  /* readings of the clock */
	uint64_t fingerprint; /* of its state at @start */
	struct open_call **heirs;
	size_t nr_heirs;
};

static uint64_t mix_call(uint64_t sum, const struct open_call *open)
{
	const struct call *call = &open->call;
	const uint64_t facts[] = {
		call->id,	   call->start,	     call->cpu,	   call->in_interrupt,
		call->tail_called, call->reopened,   open->frame,  open->jump,
		open->shown,	   open->turned_off, open->caught, open->resumed,
		call->continued,
	};

	return XXH3_64bits_withSeed(facts, sizeof(facts), sum);
}

static uint64_t mix_task(uint64_t sum, const struct task *task)
{
	const struct thread *thread = &task->thread;
	const uint64_t facts[] = {
		thread->key,
		thread->tid,
		thread->pid,
		thread->cpu,
		thread->run,
		task->shown,
		task->depth,
		task->strand || task->left ? task->seen : 0,
		task->strand ? task->strand->index + 1 : 0,
		task->left ? task->left_how + 1 : 0,
		task->wake.woken ? task->wake.end + 1 : 0,
		task->irq_depth,
		task->irq_depth ? task->interrupt.start : 0,
	};

	sum = XXH3_64bits_withSeed(facts, sizeof(facts), sum);
	return XXH3_64bits_withSeed(task->forgotten, task->nr_forgotten * sizeof(*task->forgotten),
				    sum);
}

/* Of all that decides what the records to come will make. */
static uint64_t fingerprint(const struct calls *pass)
{
	uint64_t sum = 0;

	for (struct task *task = pass->tasks; task; task = task->hh.next) {
		sum = mix_task(sum, task);
		for (struct open_call *open = task->top; open; open = open->below)
			sum = mix_call(sum, open);
	}
	return sum;
}

static size_t count_open_calls(const struct calls *pass)
{
	size_t count = 0;

	for (struct task *task = pass->tasks; task; task = task->hh.next)
		count += task->depth;
	return count;
}

static void inherit(struct slice *slice, const struct task *task, struct open_call *open)
{
	struct call *call = &open->call;

	if (open->shown && call->start < slice->options.from) {
		call->reopened = true;
		call->continued = false;
		call->start = slice->options.from;
	}
	open->inherited = open->settled = true;
	open->paused = task->paused;
	call->own = call->outermost = open->inner = open->removed = (struct split){};
	call->descendants = open->owed_ps = 0;
	*ARRAY_APPEND(slice->heirs, slice->nr_heirs) = open;
}

static void run_slice(void *slices, size_t index)
{
	struct slice *slice = (struct slice *)slices + index;
	struct calls *pass = slice->pass;

	if (index) {
		pass_start_at(pass, slice->start);
		for (struct task *task = pass->tasks; task; task = task->hh.next)
			for (struct open_call *open = task->top; open; open = open->below)
				inherit(slice, task, open);
		slice->fingerprint = fingerprint(pass);
	}
	while (pass->phase == BEFORE_RANGE)
		pass_step(pass);
	pass_advance(pass, slice->end);
}

static void hand_over(const struct task *task, const struct open_call *open, struct open_call *heir)
{
	/* A call's pauses are its task's at its end, less these. */
	split_add(&heir->paused, &open->paused);
	split_subtract(&heir->paused, &task->paused);
	split_add(&heir->inner, &open->inner);
	split_add(&heir->removed, &open->removed);
	split_add(&heir->call.own, &open->call.own);
	split_add(&heir->call.outermost, &open->call.outermost);
	heir->call.descendants += open->call.descendants;
	heir->owed_ps += open->owed_ps;
	heir->inherited = false;
}

/* Makes the pass of @slice the continuation of @earlier. */
static void join(struct calls *earlier, const struct slice *slice)
{
	struct calls *pass = slice->pass;
	size_t count = 0;

	for (struct task *task = earlier->tasks; task; task = task->hh.next) {
		account_settle(task);
		for (struct open_call *open = task->top; open; open = open->below)
			hand_over(task, open, slice->heirs[count++]);
	}
	pass->ops->join(earlier->context, pass->context);
	pass->context = earlier->context;
	pass->options = earlier->options;
	pass->extra_cost_ps += earlier->extra_cost_ps;
	pass->nr_of_program += earlier->nr_of_program;
	pass->first_serial -= earlier->serial - earlier->first_serial;

	for (size_t i = 0; i < pass->nr_deferred; i++) {
		struct deferred_end *deferred = &pass->deferred[i];

		deferred->end.open->call.thread = &deferred->thread;
		deferred->end.open->call.result = deferred->result;
		account_finish(pass, &deferred->end);
	}
}

static void discard(struct calls *pass)
{
	static const struct calls_ops deaf;

	pass->ops = &deaf;
	pass_finish(pass);
	pass_free(pass);
}

static double records_before(const struct calls *pass, uint64_t clock)
{
	return pass->stream.source->skipping->records_before(pass->stream.source, clock);
}

static uint64_t start_of_range(const struct calls *pass)
{
	return pass_clock_at(pass->recording, pass->options->from);
}

static double records_in_range(const struct calls *pass)
{
	return records_before(pass, pass->end_clock) - records_before(pass, start_of_range(pass));
}

/* Where slice @index of @count begins. Each is shorter than the last, since it has more to skip. */
static uint64_t find_cut(const struct calls *first, unsigned int index, unsigned int count)
{
	double share = (1 - pow(1 - SKIPPING_COST, index)) / (1 - pow(1 - SKIPPING_COST, count));
	uint64_t low = start_of_range(first), high = first->end_clock;
	double wanted = records_before(first, low) + share * records_in_range(first);

	while (low < high) {
		uint64_t middle = low + (high - low) / 2;

		if (records_before(first, middle) < wanted)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

unsigned int slices_count(const struct calls *first)
{
	const struct source *source = first->stream.source;
	size_t fitting = SLICES_MEMORY / (SLICE_MEMORY + source->cursors_memory);
	double records;

	if (!first->ops->fork || first->foresee || !source->skipping)
		return 1;
	records = records_in_range(first);
	if (records < 1 ||
	    first->options->from > recording_time(first->recording, first->recording->stop_time))
		return 1;
	return parallel_threads(
		MIN(fitting, (size_t)MIN(records / RECORDS_PER_SLICE, MOST_THREADS)));
}

static void open_slice(struct slice *slice, const struct calls *first)
{
	slice->options = *first->options;
	slice->options.progress = NULL;
	if (slice->options.pids_seen)
		slice->options.pids_seen = xcalloc(slice->options.nr_pids, sizeof(bool));
	slice->pass = pass_open(first->stream.source, &slice->options, first->ops,
				first->ops->fork(first->context));
}

static struct calls *take_slice(struct calls *earlier, struct slice *slice)
{
	const struct calls_options *options = earlier->options;
	struct calls *pass = slice->pass;
	void *part = pass->context;

	if (slice->nr_heirs == count_open_calls(earlier) &&
	    slice->fingerprint == fingerprint(earlier)) {
		join(earlier, slice);
		discard(earlier);
	} else {
		discard(pass);
		pass = earlier;
		pass_advance(pass, slice->end);
	}
	for (size_t i = 0; options->pids_seen && i < options->nr_pids; i++)
		options->pids_seen[i] |= slice->options.pids_seen[i];
	pass->ops->release(part);
	free(slice->options.pids_seen);
	free(slice->heirs);
	return pass;
}

struct calls *slices_run(struct calls *first, unsigned int count)
{
	struct slice *slices = xcalloc(count, sizeof(*slices));
	struct calls *pass = first;

	slices[0].pass = first;
	for (unsigned int i = 1; i < count; i++) {
		slices[i - 1].end = slices[i].start = find_cut(first, i, count);
		open_slice(&slices[i], first);
	}
	slices[count - 1].end = first->end_clock;
	parallel_for(count, count, run_slice, slices);

	for (unsigned int i = 1; i < count; i++)
		pass = take_slice(pass, &slices[i]);
	free(slices);
	return pass;
}
