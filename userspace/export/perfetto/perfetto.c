// SPDX-License-Identifier: GPL-2.0
/*
 * Perfetto's own trace: the slices and instants of chrome.c, and the scheduler's events.
 *
 * A slice is a beginning and an end, so this needs no foresight. Perfetto pairs an end with the
 * innermost beginning, so each thread's are written in their order.
 */
#include "base/memory.h"
#include "export/export.h"
#include "export/perfetto/annotations.h"
#include "export/perfetto/descriptors.h"
#include "export/perfetto/switches.h"
#include "file/format.h"
#include "view/label.h"

/* About what fits in the 2 GB that a browser may give to Perfetto. */
#define MOST_SLICES 5000000

/* What an event is called, as packet_intern() numbers it. */
struct title {
	uint32_t category, name;
};

/* A thread's data. */
struct slices {
	struct track *track;
	uint64_t time;	    /* of the last beginning or end */
	unsigned int depth; /* how many are open */

	/* A pause is told once it is over, but an interrupt's slice must begin before its calls. */
	unsigned int interrupt_depth; /* @depth just inside that slice; 0 if none is open */
	uint64_t interrupt_start;
	bool interrupt_is_over; /* and the slice waits for a call inside it to end */
};

struct perfetto {
	const struct export_job *job;
	const struct recording *recording;
	struct packets packets;
	struct tracks tracks;
	struct switches *switches;
	bool has_switches;    /* an XRay log does not say when its threads ran */
	struct title *titles; /* by function */
	uint32_t nr_titles;
	struct title states[NR_STATES];
	uint64_t nr_slices, nr_flows;
	uint64_t interrupted[FILE_MAX_CPUS]; /* since when, if a handler runs there */
};

static struct slices *slices_of(struct perfetto *perfetto, struct thread *thread)
{
	struct slices *slices = thread->data;

	if (!slices) {
		thread->data = slices = xcalloc(1, sizeof(*slices));
		slices->track = tracks_meet(&perfetto->tracks, thread);
		descriptor_of_thread(&perfetto->packets, slices->track);
	}
	return slices;
}

static struct title intern_title(struct packets *packets, const char *category, const char *name)
{
	return (struct title){ packet_intern(packets, INTERNED_EVENT_CATEGORIES, category),
			       packet_intern(packets, INTERNED_EVENT_NAMES, name) };
}

static inline void write_title(struct packets *packets, struct title title)
{
	wire_number(&packets->wire, EVENT_CATEGORY_IIDS, title.category);
	wire_number(&packets->wire, EVENT_NAME_IID, title.name);
}

static inline struct title title_of(struct perfetto *perfetto, const struct call *call)
{
	struct title *title;

	if (call->id >= perfetto->nr_titles)
		perfetto->titles = id_table_reach(perfetto->titles, &perfetto->nr_titles, call->id,
						  sizeof(*title));
	title = &perfetto->titles[call->id];
	if (!title->name)
		*title = intern_title(&perfetto->packets, call->function->module,
				      function_name(perfetto->recording, call->function));
	return *title;
}

/* These three leave the packet open, for annotations. */
static inline void begin_slice(struct perfetto *perfetto, struct slices *slices, uint64_t time)
{
	perfetto->nr_slices++;
	slices->time = MAX(slices->time, time);
	slices->depth++;
	packet_begin_event(&perfetto->packets, slices->time, slices->track->number, SLICE_BEGIN);
}

static inline void end_slice(struct perfetto *perfetto, struct slices *slices, uint64_t time)
{
	if (slices->depth-- == slices->interrupt_depth)
		slices->interrupt_depth = 0;
	slices->time = MAX(slices->time, time);
	packet_begin_event(&perfetto->packets, slices->time, slices->track->number, SLICE_END);
}

static void begin_instant(struct packets *packets, uint64_t time, uint64_t track,
			  const char *category, const char *name)
{
	packet_begin_event(packets, time, track, INSTANT);
	write_title(packets, intern_title(packets, category, name));
}

static void begin_pause(struct perfetto *perfetto, struct slices *slices, uint64_t time,
			enum state state)
{
	struct packets *packets = &perfetto->packets;

	begin_slice(perfetto, slices, time);
	if (!perfetto->states[state].name)
		perfetto->states[state] = intern_title(packets, "state", state_name(state));
	write_title(packets, perfetto->states[state]);
	packet_end(packets);
}

static inline bool is_just_in_interrupt(const struct slices *slices)
{
	return slices->interrupt_depth && slices->interrupt_depth == slices->depth;
}

/* Ends an interrupt's slice that no pause will end, at the last that was seen of it. */
static inline void leave_interrupt(struct perfetto *perfetto, struct slices *slices)
{
	if (!is_just_in_interrupt(slices))
		return;
	end_slice(perfetto, slices, slices->time);
	packet_end(&perfetto->packets);
}

static void enter_interrupt(struct perfetto *perfetto, struct slices *slices,
			    const struct call *call)
{
	uint64_t start = call->start;

	if (call->cpu < FILE_MAX_CPUS && !call->reopened)
		start = MAX(perfetto->interrupted[call->cpu], perfetto->job->options->from);
	if (start != slices->interrupt_start)
		leave_interrupt(perfetto, slices);
	if (slices->interrupt_depth || (call->parent && call->parent->in_interrupt))
		return;
	begin_pause(perfetto, slices, start, STATE_INTERRUPT);
	slices->interrupt_depth = slices->depth;
	slices->interrupt_start = start;
	slices->interrupt_is_over = false;
}

static void begin_call(void *context, struct call *call)
{
	struct perfetto *perfetto = context;
	struct slices *slices = slices_of(perfetto, call->thread);
	struct packets *packets = &perfetto->packets;

	if (call->in_interrupt)
		enter_interrupt(perfetto, slices, call);
	else
		leave_interrupt(perfetto, slices);
	begin_slice(perfetto, slices, call->start);
	write_title(packets, title_of(perfetto, call));
	if (call->arguments || call->planned)
		annotate_fields(packets, fields_of_call(perfetto->recording, call));
	packet_end(packets);
}

static void end_call(void *context, struct call *call)
{
	struct perfetto *perfetto = context;
	struct slices *slices = call->thread->data;
	struct packets *packets = &perfetto->packets;
	struct value value;

	leave_interrupt(perfetto, slices);
	end_slice(perfetto, slices, call->end);
	if (call->ending == CALL_COMPLETE)
		slices->track->seen = call->end;
	else
		annotate_text(packets, "is incomplete", call_ending_name(call->ending));
	if (call->result && value_result(call->function, call->result, &value))
		annotate_value(packets, "return", &value);
	packet_end(packets);
	if (slices->interrupt_is_over)
		leave_interrupt(perfetto, slices);
}

/* An arrow from the moment of the wake-up to that at which the task ran again. */
static void write_flow(struct perfetto *perfetto, const struct track *woken,
		       const struct pause *pause, const char *cause)
{
	struct packets *packets = &perfetto->packets;
	char name[PAUSE_CAUSE_SIZE];
	uint64_t from;

	if (pause->woken_by == XTRACE_WAKE_BY_TASK)
		from = descriptor_of_thread(packets,
					    tracks_recall(&perfetto->tracks, &pause->waker));
	else
		from = descriptor_of_interrupts(packets, pause->waker.cpu);
	begin_instant(packets, pause->end, from, "wakeup",
		      pause->woken_by == XTRACE_WAKE_BY_TASK ? "wakes" : cause);
	annotate_text(packets, "task", task_name(pause->thread->name, pause->thread->tid, name));
	wire_fixed64(&packets->wire, EVENT_FLOW_IDS, ++perfetto->nr_flows);
	packet_end(packets);

	begin_instant(packets, MAX(pause->end, woken->seen), woken->number, "wakeup", "woken");
	wire_fixed64(&packets->wire, EVENT_TERMINATING_FLOW_IDS, perfetto->nr_flows);
	packet_end(packets);
}

static void write_pause(void *context, const struct pause *pause)
{
	struct slices *slices = pause->thread->data;
	struct perfetto *perfetto = context;
	char cause[PAUSE_CAUSE_SIZE];

	/* A thread that has made no call yet is not worth a track. */
	if (!slices)
		return;
	if (pause->state == STATE_INTERRUPT && slices->interrupt_depth) {
		/* On a realtime kernel, a task can be switched out in the middle of a handler. */
		slices->interrupt_is_over = true;
		if (!is_just_in_interrupt(slices))
			return;
	} else {
		leave_interrupt(perfetto, slices);
		if (pause->end - pause->start < perfetto->job->options->min_time)
			return;
		begin_pause(perfetto, slices, pause->start, pause->state);
	}
	end_slice(perfetto, slices, pause->end);
	if (*pause_cause(perfetto->recording, pause, cause))
		annotate_text(&perfetto->packets,
			      pause->state == STATE_SLEEPING ? "woken by" : "handling", cause);
	packet_end(&perfetto->packets);
	if (pause->state == STATE_SLEEPING && pause->woken)
		write_flow(perfetto, slices->track, pause, cause);
}

static void write_mark(void *context, const struct mark *mark)
{
	struct perfetto *perfetto = context;
	struct packets *packets = &perfetto->packets;
	uint64_t track = mark->thread ? slices_of(perfetto, mark->thread)->track->number :
					descriptor_of_recording(packets);

	begin_instant(packets, mark->time, track, export_mark_category(mark),
		      export_mark_name(mark));
	annotate_number(packets, "on cpu", mark->cpu);
	if (mark->kind == MARK_EVENT)
		annotate_bytes(packets, "text", mark->data, mark->size);
	else if (mark->kind == MARK_TRACEPOINT)
		annotate_fields(packets, fields_of_tracepoint(mark));
	else if (mark->kind == MARK_LOSS)
		annotate_number(packets, "lost", mark->lost);
	else
		annotate_text(packets, "function",
			      function_name(perfetto->recording, mark->function));
	packet_end(packets);
}

static void take_turn(void *context, const struct turn *turn)
{
	struct perfetto *perfetto = context;

	if (turn->kind == TURN_TICK || turn->kind == TURN_ENTER)
		perfetto->interrupted[turn->cpu] = turn->time;
	if (perfetto->has_switches)
		switches_take(perfetto->switches, turn);
}

static void end_thread(void *context, struct thread *thread)
{
	struct slices *slices = thread->data;

	if (!slices)
		return;
	leave_interrupt(context, slices);
	slices->track->thread = *thread;
	free(slices);
}

void export_perfetto(const struct export_job *job)
{
	static const struct calls_ops ops = {
		.begin = begin_call,
		.end = end_call,
		.pause = write_pause,
		.mark = write_mark,
		.turn = take_turn,
		.thread_end = end_thread,
	};
	struct perfetto *perfetto = xcalloc(1, sizeof(*perfetto));

	export_check_timeline(job);
	perfetto->job = job;
	perfetto->recording = job->source->recording;
	perfetto->has_switches = recording_frames(perfetto->recording) != FRAMES_MADE_UP;
	packets_open(&perfetto->packets, job->out);
	perfetto->switches = switches_open(perfetto->recording, &perfetto->packets,
					   &perfetto->tracks);
	calls_read(job->source, job->options, &ops, perfetto);
	switches_close(perfetto->switches, job->options->from + export_duration(job));
	descriptors_name_all(&perfetto->packets, &perfetto->tracks);
	packets_close(&perfetto->packets);
	export_check_size(perfetto->nr_slices, MOST_SLICES, "slices", "Perfetto's page");
	tracks_clear(&perfetto->tracks);
	free(perfetto->titles);
	free(perfetto);
}
