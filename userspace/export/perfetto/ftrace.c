// SPDX-License-Identifier: GPL-2.0
/*
 * Events are gathered, and then written for each CPU as columns of numbers. There a switch does
 * not name the task that leaves, nor a wake-up its waker: Perfetto takes the CPU's current one.
 */
#include "export/perfetto/ftrace.h"

#include <jansson.h>

#include "base/memory.h"

#define MOST_EVENTS 16384

/* Priorities are not recorded. Tasks have 0 to 139, and leaving it out would say 0: realtime. */
#define NO_PRIORITY 140

/* The kernel's TRACE_FLAG_*. */
#define IN_HARDIRQ 0x08
#define IN_SOFTIRQ 0x10

enum form {
	FORM_SWITCH,
	FORM_WAKING,
	FORM_FULL_WAKING, /* not in the columns, because it must name its waker */
};

enum column {
	COLUMN_TIME,
	COLUMN_PID,
	COLUMN_PRIORITY,
	COLUMN_COMM,
	COLUMN_DETAIL, /* a switch's state, or a wake-up's flags */
	COLUMN_TARGET_CPU,
	NR_COLUMNS
};

struct event {
	enum form form;
	uint32_t cpu, order;
	const struct track *task, *waker;
	uint64_t cells[NR_COLUMNS];
};

struct ftrace {
	struct packets *packets;
	bool has_begun[FTRACE_MAX_CPUS];
	uint64_t written[FTRACE_MAX_CPUS]; /* the time of the latest switch that is in the file */
	size_t nr_events;
	struct event events[MOST_EVENTS];
};

static uint32_t pid_of(const struct track *track)
{
	return track && track->thread.tid ? track->tid : 0;
}

static const char *comm_of(const struct track *track)
{
	return pid_of(track) ? track->thread.name : "swapper";
}

static void write_full_waking(struct packets *packets, const struct event *event)
{
	struct wire *wire = &packets->wire;
	size_t outer, inner;

	packet_begin(packets, PACKET_FTRACE_EVENTS);
	wire_number(wire, BUNDLE_CPU, event->cpu);
	outer = wire_open(wire, BUNDLE_EVENT);
	wire_number(wire, FTRACE_TIMESTAMP, event->cells[COLUMN_TIME]);
	wire_number(wire, FTRACE_PID, pid_of(event->waker));
	wire_number(wire, FTRACE_COMMON_FLAGS, event->cells[COLUMN_DETAIL]);
	inner = wire_open(wire, FTRACE_SCHED_WAKING);
	wire_text(wire, WAKING_COMM, comm_of(event->task));
	wire_number(wire, WAKING_PID, event->cells[COLUMN_PID]);
	wire_number(wire, WAKING_PRIO, event->cells[COLUMN_PRIORITY]);
	wire_number(wire, WAKING_TARGET_CPU, event->cells[COLUMN_TARGET_CPU]);
	wire_close(wire, inner);
	wire_close(wire, outer);
	packet_end(packets);
}

/* Perfetto would put a wake-up after a switch of the same moment, and so blame the wrong task. */
static void write_full_wakings(struct ftrace *ftrace, struct event *events, size_t count)
{
	uint64_t *written = &ftrace->written[events->cpu];

	for (struct event *event = events; event < events + count; event++) {
		if (event->form == FORM_SWITCH)
			*written = MAX(*written, event->cells[COLUMN_TIME]);
		else if (event->cells[COLUMN_TIME] <= *written || !ftrace->has_begun[event->cpu])
			event->form = FORM_FULL_WAKING;
		if (event->form == FORM_FULL_WAKING)
			write_full_waking(ftrace->packets, event);
	}
}

static void write_comms(struct wire *wire, struct event *events, size_t count)
{
	json_t *indexes = json_object();

	for (struct event *event = events; event < events + count; event++) {
		const char *comm = comm_of(event->task);
		json_t *index = json_object_get(indexes, comm);

		if (!index) {
			index = json_integer((json_int_t)json_object_size(indexes));
			json_object_set_new_nocheck(indexes, comm, index);
			wire_text(wire, COMPACT_INTERN_TABLE, comm);
		}
		event->cells[COLUMN_COMM] = json_integer_value(index);
	}
	json_decref(indexes);
}

static void write_columns(struct wire *wire, enum form form, const struct event *events,
			  size_t count)
{
	static const unsigned int fields[][NR_COLUMNS] = {
		[FORM_SWITCH] = { COMPACT_SWITCH_TIMESTAMP, COMPACT_SWITCH_NEXT_PID,
				  COMPACT_SWITCH_NEXT_PRIO, COMPACT_SWITCH_NEXT_COMM,
				  COMPACT_SWITCH_PREV_STATE },
		[FORM_WAKING] = { COMPACT_WAKING_TIMESTAMP, COMPACT_WAKING_PID, COMPACT_WAKING_PRIO,
				  COMPACT_WAKING_COMM, COMPACT_WAKING_FLAGS,
				  COMPACT_WAKING_TARGET_CPU },
	};

	for (enum column column = 0; column < NR_COLUMNS && fields[form][column]; column++) {
		size_t packed = wire_open(wire, fields[form][column]);
		uint64_t before = 0;

		for (const struct event *event = events; event < events + count; event++) {
			if (event->form != form)
				continue;
			wire_element(wire, event->cells[column] - before);
			if (column == COLUMN_TIME)
				before = event->cells[column];
		}
		wire_close(wire, packed);
	}
}

static void write_bundle(struct ftrace *ftrace, struct event *events, size_t count)
{
	struct wire *wire = &ftrace->packets->wire;
	size_t compact;

	write_full_wakings(ftrace, events, count);
	packet_begin(ftrace->packets, PACKET_FTRACE_EVENTS);
	wire_number(wire, BUNDLE_CPU, events->cpu);
	compact = wire_open(wire, BUNDLE_COMPACT_SCHED);
	write_comms(wire, events, count);
	write_columns(wire, FORM_SWITCH, events, count);
	write_columns(wire, FORM_WAKING, events, count);
	wire_close(wire, compact);
	packet_end(ftrace->packets);
}

static int compare_events(const void *one, const void *other)
{
	const struct event *a = one, *b = other;

	if (a->cpu != b->cpu)
		return a->cpu < b->cpu ? -1 : 1;
	if (a->cells[COLUMN_TIME] != b->cells[COLUMN_TIME])
		return a->cells[COLUMN_TIME] < b->cells[COLUMN_TIME] ? -1 : 1;
	if (a->form != b->form)
		return a->form < b->form ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

static void write_events(struct ftrace *ftrace)
{
	struct event *events = ftrace->events;
	size_t count = ftrace->nr_events;

	qsort(events, count, sizeof(*events), compare_events);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && events[end].cpu == events[first].cpu)
			end++;
		write_bundle(ftrace, events + first, end - first);
	}
	ftrace->nr_events = 0;
}

static struct event *add_event(struct ftrace *ftrace, enum form form, uint32_t cpu, uint64_t time,
			       const struct track *task)
{
	struct event *event;

	if (ftrace->nr_events == MOST_EVENTS)
		write_events(ftrace);
	event = &ftrace->events[ftrace->nr_events];
	*event = (struct event){ form, cpu, ftrace->nr_events++, task };
	event->cells[COLUMN_TIME] = time;
	event->cells[COLUMN_PID] = pid_of(task);
	event->cells[COLUMN_PRIORITY] = NO_PRIORITY;
	return event;
}

void ftrace_add_switch(struct ftrace *ftrace, const struct ftrace_switch *event)
{
	/* Perfetto only takes note of a CPU's first switch. */
	if (!ftrace->has_begun[event->cpu])
		add_event(ftrace, FORM_SWITCH, event->cpu, 0, NULL);
	ftrace->has_begun[event->cpu] = true;
	add_event(ftrace, FORM_SWITCH, event->cpu, event->time, event->next)->cells[COLUMN_DETAIL] =
		event->prev_state;
}

void ftrace_add_waking(struct ftrace *ftrace, const struct ftrace_waking *event,
		       const struct track *woken, uint32_t target_cpu)
{
	struct event *added = add_event(ftrace, event->is_current ? FORM_WAKING : FORM_FULL_WAKING,
					event->cpu, event->time, woken);

	added->waker = event->waker;
	added->cells[COLUMN_TARGET_CPU] = target_cpu;
	if (event->by == XTRACE_WAKE_BY_SOFTIRQ)
		added->cells[COLUMN_DETAIL] = IN_SOFTIRQ;
	else if (event->by != XTRACE_WAKE_BY_TASK)
		added->cells[COLUMN_DETAIL] = IN_HARDIRQ;
}

struct ftrace *ftrace_open(struct packets *packets)
{
	struct ftrace *ftrace = xcalloc(1, sizeof(*ftrace));

	ftrace->packets = packets;
	return ftrace;
}

void ftrace_close(struct ftrace *ftrace)
{
	write_events(ftrace);
	free(ftrace);
}
