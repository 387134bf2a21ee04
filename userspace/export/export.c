// SPDX-License-Identifier: GPL-2.0
#include "export/export.h"

#include "base/format.h"
#include "base/memory.h"

uint64_t export_duration(const struct export_job *job)
{
	const struct recording *recording = job->source->recording;
	uint64_t end = recording_time(recording, recording->stop_time);

	if (job->options->to)
		end = MIN(end, job->options->to);
	return end - MIN(end, job->options->from);
}

const char *export_mark_category(const struct mark *mark)
{
	return mark->kind == MARK_TRACEPOINT ? "tracepoint" : "mark";
}

const char *export_mark_name(const struct mark *mark)
{
	static const char *const names[] = {
		[MARK_EVENT] = "event",
		[MARK_TRIGGER] = "trigger",
		[MARK_OFF] = "function turned off",
		[MARK_LOSS] = "events lost",
	};

	return mark->kind == MARK_TRACEPOINT ? mark->function->name : names[mark->kind];
}

void export_check_timeline(const struct export_job *job)
{
	if (job->options->compensate)
		warning("a timeline shows when things happened, so --compensate does not change it");
}

void export_check_size(uint64_t count, uint64_t most, const char *things, const char *viewer)
{
	if (count > most)
		warning("the export has %s %s, and %s struggles with more than %s; "
			"take a part with --time FROM,TO, or leave calls out with --min-time or -f",
			format_count((int64_t)count).text, things, viewer,
			format_count((int64_t)most).text);
}
