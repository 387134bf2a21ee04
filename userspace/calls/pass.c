// SPDX-License-Identifier: GPL-2.0
#include "calls/pass.h"

#include <pthread.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "base/parse.h"
#include "calls/account.h"
#include "calls/fast.h"
#include "calls/scheduler.h"
#include "calls/stack.h"
#include "calls/tasks.h"
#include "decode/program/records.h"

#define EVENTS_PER_STEP 4096

/* Slices share a recording, to whose functions any of them may add. */
static pthread_mutex_t functions_lock = PTHREAD_MUTEX_INITIALIZER;

static bool is_named(const struct recording *recording, uint32_t id)
{
	bool named;

	pthread_mutex_lock(&functions_lock);
	named = recording_function(recording, id);
	pthread_mutex_unlock(&functions_lock);
	return named;
}

/* Makes one up if its name was in a part of the file that is damaged. */
static const struct recorded_function *find_function(struct recording *recording, uint32_t id)
{
	struct recorded_function *function;
	char name[32];

	pthread_mutex_lock(&functions_lock);
	function = recording_function(recording, id);
	if (!function) {
		snprintf(name, sizeof(name), "function#%u", id);
		function = recording_add_function(
			recording,
			&(struct recorded_function){ .id = id, .name = name, .module = "unknown" });
		function->label = function->distinct_name = function->name;
	}
	pthread_mutex_unlock(&functions_lock);
	return function;
}

static const struct function_state *meet_function(struct calls *calls, uint32_t id)
{
	const struct calls_options *options = calls->options;
	struct function_state *state;

	if (id >= XTRACE_MAX_FUNCTIONS)
		return NULL;
	calls->functions = id_table_reach(calls->functions, &calls->nr_ids, id, sizeof(*state));
	state = &calls->functions[id];
	if (state->function)
		return state;

	state->function = find_function(calls->recording, id);
	state->of_kernel = !state->function->of_program;
	state->shown = !options->shows || options->shows(options->shows_context, state->function);
	return state;
}

static void report_mark(struct calls *calls, const struct event *event, struct task *task,
			struct mark mark)
{
	if (!calls->ops->mark || calls->phase != IN_RANGE || event->early || (task && !task->shown))
		return;
	mark.time = calls->now;
	mark.cpu = event->strand->chunk->cpu;
	mark.thread = task ? &task->thread : NULL;
	mark.call = task ? account_innermost(task) : NULL;
	calls->ops->mark(calls->context, &mark);
}

static void take_chunk(struct calls *calls, const struct event *event)
{
	const struct stream_strand *strand = event->strand;

	tasks_begin_chunk(calls, event->strand);
	if (strand->continuity == CHUNK_AFTER_GAP || strand->newly_lost)
		report_mark(calls, event, NULL,
			    (struct mark){ .kind = MARK_LOSS, .lost = strand->newly_lost });
}

static void take_logged_event(struct calls *calls, const struct event *event)
{
	const struct xtrace_record *record = event->record;
	const struct mark mark = {
		.kind = MARK_EVENT,
		.detail = record_detail(record) & XTRACE_STRING_CUT,
		.data = record + 1,
		.size = MIN(record->value, payload_slots(record) * XTRACE_SLOT_SIZE),
	};

	report_mark(calls, event, event->strand->data, mark);
}

static void take_tracepoint(struct calls *calls, const struct event *event)
{
	uint32_t number = event->record->value;
	struct capture *planned;

	if (!calls->ops->mark || number >= XTRACE_MAX_TRACEPOINTS ||
	    !calls->recording->tracepoints[number])
		return;
	planned = stack_copy_planned(event->strand->next, event->strand->end);
	report_mark(calls, event, event->strand->data,
		    (struct mark){ .kind = MARK_TRACEPOINT,
				   .function = calls->recording->tracepoints[number],
				   .planned = planned });
	free(planned);
}

static void take_off(struct calls *calls, const struct event *event)
{
	uint32_t id = event->record->value;
	struct mark mark = { .kind = MARK_OFF, .detail = record_detail(event->record) };
	const struct function_state *state;

	if (id < calls->nr_ids && calls->functions[id].nr_open)
		for (struct task *task = calls->tasks; task; task = task->hh.next)
			stack_turn_off(calls, task, id);
	/* The file does not name a function that was never called, unless the budget dropped it. */
	if (mark.detail != XTRACE_OFF_BUDGET && !is_named(calls->recording, id))
		return;
	state = meet_function(calls, id);
	if (!state || !state->shown)
		return;
	mark.function = state->function;
	report_mark(calls, event, NULL, mark);
}

static void take_trigger(struct calls *calls, const struct event *event)
{
	const struct function_state *state = meet_function(calls, event->record->value);
	struct task *task = event->strand->data;
	static const struct finished_call none;
	const struct finished_call *call =
		task->finished ? &task->finished[event->record->value % NR_FINISHED] : &none;

	if (state)
		report_mark(calls, event, task,
			    (struct mark){
				    .kind = MARK_TRIGGER,
				    .function = state->function,
				    .detail = record_detail(event->record),
				    .has_call = call->function == state->function &&
						call->start >= calls->options->from,
				    .call_serial = call->serial,
				    .call_start = call->start,
				    .call_duration = call->duration,
			    });
}

static void take_caught(struct calls *calls, const struct event *event)
{
	size_t size = sizeof(struct xtrace_caught) + sizeof(struct xtrace_task);

	if (!event->early && payload_slots(event->record) * XTRACE_SLOT_SIZE >= size &&
	    meet_function(calls, event->record->value))
		tasks_catch(calls, event->record);
}

static void take_inside(struct calls *calls, const struct event *event)
{
	const struct xtrace_record *record = event->record;

	if (RECORD_HOLDS(record, struct program_inside) &&
	    is_named(calls->recording, record->value) &&
	    !meet_function(calls, record->value)->of_kernel)
		stack_resume(calls, event->strand->data, record);
}

static inline void take_call(struct calls *calls, const struct event *event)
{
	uint32_t id = event->record->tag & XTRACE_ID_MASK;
	struct task *task = event->strand->data;

	if (!task || event->early)
		return;
	task->seen = calls->now;
	if ((id >= calls->nr_ids || !calls->functions[id].function) && !meet_function(calls, id))
		return;
	if (!calls->functions[id].of_kernel)
		stack_leave_kernel(calls, task);
	if (record_kind(event->record) == XTRACE_KIND_ENTRY)
		stack_enter(calls, task, event);
	else
		stack_leave(calls, task, event);
}

static void charge(const struct calls *calls, const struct task *task, uint64_t ns)
{
	if (task->top && calls->options->compensate)
		task->top->owed_ps += ns * PSEC_PER_NSEC;
}

static void owe(struct calls *calls, const struct task *task, uint64_t ns)
{
	calls->extra_cost_ps += ns * PSEC_PER_NSEC;
	charge(calls, task, ns);
}

/* Each part is owed by the call that is innermost on that side of the next record. */
static void take_cost(struct calls *calls, const struct event *event)
{
	const struct stream_strand *strand = event->strand;
	const struct task *task = strand->data;
	struct event next;

	if (event->early || strand->next == strand->end ||
	    record_kind(strand->next) > XTRACE_KIND_ABANDON)
		return;
	owe(calls, task, event->record->value & XTRACE_COST_MAX);
	stream_take(&calls->stream, &next);
	calls->now = next.time;
	if (next.record)
		take_call(calls, &next);
	owe(calls, task, event->record->value >> XTRACE_COST_SHIFT);
}

static __attribute__((noinline)) void take_other(struct calls *calls, struct event event)
{
	struct task *task = event.strand->data;

	if (calls->ops->turn)
		scheduler_take(calls, &event);
	if (!event.record) {
		take_chunk(calls, &event);
		return;
	}
	if (task && record_kind(event.record) != XTRACE_KIND_TASK)
		task->seen = calls->now;
	if (record_kind(event.record) == XTRACE_KIND_COST && task)
		take_cost(calls, &event);
	else if (record_kind(event.record) == XTRACE_KIND_JUMPED && task)
		stack_jump(task, event.record->value);
	else if (record_kind(event.record) == XTRACE_KIND_EVENT && task)
		take_logged_event(calls, &event);
	else if (record_kind(event.record) == XTRACE_KIND_TRACEPOINT && task)
		take_tracepoint(calls, &event);
	else if (record_kind(event.record) == XTRACE_KIND_OMITTED && task)
		charge(calls, task, event.record->value);
	else if (record_kind(event.record) == XTRACE_KIND_OFF)
		take_off(calls, &event);
	else if (record_kind(event.record) == XTRACE_KIND_TRIGGER && task)
		take_trigger(calls, &event);
	else if (record_kind(event.record) == XTRACE_KIND_CAUGHT)
		take_caught(calls, &event);
	else if (record_kind(event.record) == PROGRAM_KIND_INSIDE && task)
		take_inside(calls, &event);
	else
		tasks_take(calls, &event);
}

/* By time, which is good enough to show that something is happening. */
static void tell_progress(const struct calls *calls)
{
	const struct stream *stream = &calls->stream;
	uint64_t end = recording_time(calls->recording,
				      MIN(stream->horizon, calls->recording->stop_time));
	uint64_t start = calls->phase == BEFORE_RANGE ? 0 : calls->options->from;

	if (calls->options->progress && start <= calls->now && calls->now < end)
		calls->options->progress((double)(calls->now - start) / (double)(end - start));
}

/* Returns false once the stream has no more to give. */
static bool take_events(struct calls *calls)
{
	struct event event;

	tell_progress(calls);
	for (size_t count = 0, taken; count < EVENTS_PER_STEP; count += taken ?: 1) {
		if (!stream_ready(&calls->stream))
			return false;
		taken = calls->takes_fast_path ? fast_take(calls) : 0;
		if (taken)
			continue;
		stream_take(&calls->stream, &event);
		calls->now = event.time;
		if (event.record && record_kind(event.record) <= XTRACE_KIND_ABANDON)
			take_call(calls, &event);
		else
			take_other(calls, event);
	}
	return true;
}

uint64_t pass_clock_at(const struct recording *recording, uint64_t time)
{
	uint64_t ticks = multiply_divide(time, recording->info.clock_hz, NSEC_PER_SEC - 1,
					 NSEC_PER_SEC);

	return recording->info.start_time + MIN(ticks, UINT64_MAX - recording->info.start_time);
}

static void enter_range(struct calls *calls)
{
	calls->phase = IN_RANGE;
	calls->takes_fast_path = true;
	calls->announces = calls->foresee || calls->ops->begin;
	calls->first_serial = calls->serial;
	calls->extra_cost_ps = calls->nr_of_program = 0;
}

static void begin_range(struct calls *calls)
{
	const struct calls_options *options = calls->options;
	const struct recording *recording = calls->recording;

	if (options->from && options->from > recording_time(recording, recording->stop_time))
		tasks_end_all(calls, CALL_UNFINISHED);
	enter_range(calls);
	calls->now = MAX(calls->now, options->from);
	for (struct task *task = calls->tasks; task; task = task->hh.next)
		account_reopen(calls, task);
	if (calls->ops->turn)
		scheduler_begin_range(calls);
	stream_allow(&calls->stream, calls->end_clock);
}

static void end_range(struct calls *calls)
{
	uint64_t stop = recording_time(calls->recording, calls->recording->stop_time);
	uint64_t to = calls->options->to;
	bool cut = to && (to < stop || calls->stream.nr_waiting);

	calls->now = MAX(calls->now, cut ? to : stop);
	tasks_end_all(calls, cut ? CALL_OUT_OF_RANGE : CALL_UNFINISHED);
	calls->phase = AFTER_RANGE;
}

bool pass_step(struct calls *calls)
{
	if (calls->phase == AFTER_RANGE)
		return false;
	if (take_events(calls))
		return true;
	if (calls->phase == BEFORE_RANGE)
		begin_range(calls);
	else
		end_range(calls);
	return true;
}

struct calls *pass_open(struct source *source, const struct calls_options *options,
			const struct calls_ops *ops, void *context)
{
	struct calls *calls = xcalloc(1, sizeof(*calls));

	calls->recording = source->recording;
	calls->options = options;
	calls->ops = ops;
	calls->context = context;
	/* A call that is hidden makes those inside it less deep, which foresight cannot know. */
	calls->deepest = options->keeps ? UINT32_MAX : options->depth - 1U;
	calls->min_time = options->min_time;
	calls->end_clock = UINT64_MAX;
	if (options->to && options->to < UINT64_MAX)
		calls->end_clock = pass_clock_at(source->recording, options->to + 1);
	/* A CAUGHT record reaches into another strand's open calls too. */
	calls->runs_ahead = ops->any_order && source->strands_are_independent &&
			    !(source->recording->info.flags & XTRACE_RECORD_FLIGHT);
	/* The BPF engine's own frames are exact, and it can skip an entry of a recursion. */
	calls->slack = recording_frames(source->recording) == FRAMES_OF_HOOK ? 0 :
									       XTRACE_FRAME_SLACK;
	calls->stack_size = recording_stack_size(source->recording);
	if (options->compensate) {
		const struct recording_info *info = &source->recording->info;

		calls->inner_cost_ps = MIN(info->inner_cost_ps, info->call_cost_ps);
		calls->outer_cost_ps = info->call_cost_ps - calls->inner_cost_ps;
	}
	calls->result = xmalloc(capture_size(XTRACE_CHUNK_SIZE / XTRACE_SLOT_SIZE));
	stream_open(&calls->stream, source);
	return calls;
}

static void skip_to(struct calls *calls, uint64_t clock)
{
	calls->stream.skip_before = clock;
	stream_allow(&calls->stream, clock);
}

void pass_start(struct calls *calls)
{
	if (calls->options->from)
		skip_to(calls, pass_clock_at(calls->recording, calls->options->from));
	else
		begin_range(calls);
}

void pass_start_at(struct calls *calls, uint64_t clock)
{
	skip_to(calls, clock);
	while (take_events(calls))
		;
	enter_range(calls);
}

void pass_advance(struct calls *calls, uint64_t clock)
{
	stream_allow(&calls->stream, clock);
	while (take_events(calls))
		;
}

void pass_finish(struct calls *calls)
{
	if (calls->phase != AFTER_RANGE)
		end_range(calls);
}

uint64_t pass_mean_cost(const struct calls *calls)
{
	uint64_t count = calls->serial - calls->first_serial - calls->nr_of_program;

	return calls->recording->info.call_cost_ps + calls->extra_cost_ps / MAX(count, 1);
}

void pass_free(struct calls *calls)
{
	for (size_t i = 0; i < calls->nr_deferred; i++) {
		free(calls->deferred[i].end.open->arguments);
		free(calls->deferred[i].end.open->planned);
		free(calls->deferred[i].end.open);
		free(calls->deferred[i].result);
	}
	free(calls->deferred);
	while (calls->spare) {
		struct open_call *open = calls->spare;

		calls->spare = open->below;
		free(open);
	}
	stream_close(&calls->stream);
	free(calls->functions);
	free(calls->result);
	free(calls);
}
