// SPDX-License-Identifier: GPL-2.0
/* What XTRACE_RECORD_SCHEDULER adds: a watched task may be waiting for any other. */
#include "log/others.h"
#include "log/task.h"

void xtrace_others_enter(struct writer *writer, unsigned int lanes, const char *name)
{
	struct xtrace_task task;
	struct lane *lane;

	for_each_lane_in(lane, lanes) {
		xtrace_task_describe(lane, writer->state->task, name, &task);
		log_sized(&buffer_of(lane, writer->cpu)->ring,
			  sized_tag(XTRACE_KIND_OTHER_TASK, 0, sizeof(task)), 0, lane_now(lane), &task);
	}
}

static void log_plain(struct writer *writer, unsigned int lanes, u32 tag, u32 value)
{
	struct lane *lane;

	for_each_lane_in(lane, lanes)
		log_sized(&buffer_of(lane, writer->cpu)->ring, tag, value, lane_now(lane), NULL);
}

void xtrace_others_leave(struct writer *writer, unsigned int lanes, unsigned int how)
{
	if (lanes)
		log_plain(writer, lanes, sized_tag(XTRACE_KIND_OTHER_LEAVE, how, 0),
			  xtrace_task_key(current));
}

void xtrace_others_log(unsigned int kind, unsigned int detail, u32 value)
{
	struct writer writer;

	if (this_cpu_read(xtrace_cpu_state.with_others) && writer_begin(&writer)) {
		log_plain(&writer, writer.state->with_others, sized_tag(kind, detail, 0), value);
		writer_end(&writer);
	}
}
