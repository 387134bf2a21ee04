// SPDX-License-Identifier: GPL-2.0
/* What every report says of the recording as a whole. */
#include <inttypes.h>

#include "base/format.h"
#include "base/message.h"
#include "base/terminal.h"
#include "base/text.h"
#include "view/label.h"
#include "view/report/report.h"

static uint64_t call_cost_ns(const struct report *report)
{
	return (report->source->mean_cost_ps + 500) / 1000;
}

json_t *report_function_json(const struct report *report, const struct recorded_function *function)
{
	json_t *object = json_pack("{soso}", "name", json_text(function->name), "module",
				   json_text(function->module));

	if (report->with_source) {
		json_object_set_new(object, "file", json_text(function->file));
		json_object_set_new(object, "line",
				    function->file ? json_integer(function->line) : json_null());
	}
	return object;
}

void report_print_source(const struct report *report, const struct recorded_function *function)
{
	if (!report->with_source || !function->file)
		return;
	printf("  %s", colour(COLOUR_DIM));
	text_print(stdout, function->file);
	printf(":%u%s", function->line, colour(COLOUR_RESET));
}

/* Of the part that --time chose. */
static uint64_t duration_of(const struct report *report)
{
	const struct recording *recording = report->source->recording;
	uint64_t end = recording_time(recording, recording->stop_time);

	if (report->options->to && report->options->to < end)
		end = report->options->to;
	return end > report->options->from ? end - report->options->from : 0;
}

static json_t *mark_json(const struct report *report, const struct profile_mark *kept)
{
	const struct mark *mark = &kept->mark;
	json_t *object = report_function_json(report, mark->function);

	json_object_set_new(object, "time_ns", json_integer((json_int_t)mark->time));
	if (mark->kind != MARK_TRIGGER)
		return object;
	json_object_set_new(object, "task", json_text(kept->thread.name));
	json_object_set_new(object, "tid", json_integer(kept->thread.tid));
	json_object_set_new(object, "start_ns",
			    mark->has_call ? json_integer((json_int_t)mark->call_start) :
					     json_null());
	json_object_set_new(object, "duration_ns",
			    mark->has_call ? json_integer((json_int_t)mark->call_duration) :
					     json_null());
	return object;
}

static json_t *marks_json(const struct report *report, enum mark_kind kind)
{
	json_t *array = json_array();

	for (size_t i = 0; i < report->profile.nr_marks; i++)
		if (report->profile.marks[i].mark.kind == kind)
			json_array_append_new(array, mark_json(report, &report->profile.marks[i]));
	return array;
}

static void print_member(const char *key, json_t *value)
{
	printf("\"%s\": ", key);
	json_write(stdout, value, 0);
	puts(",");
}

/* Member by member, so that the long part which follows is never in memory as JSON. */
static void begin_json(const struct report *report, const char *key)
{
	const struct recording *recording = report->source->recording;
	const struct recording_info *info = &recording->info;

	puts("{");
	print_member("engine", json_text(info->engine));
	print_member("clock", json_text(info->clock));
	print_member("kernel", json_text(info->kernel));
	print_member("arch", json_text(info->arch.name));
	print_member("host", json_text(info->host));
	print_member("command", json_text(info->command));
	printf("\"duration_ns\": %" PRIu64 ",\n", duration_of(report));
	printf("\"lost_events\": %" PRIu64 ",\n", recording->lost);
	print_member("call_cost_ns", json_integer((json_int_t)call_cost_ns(report)));
	print_member("compensated",
		     json_boolean(report->options->compensate && info->call_cost_ps));
	print_member("clock_replaced_ns",
		     recording->clock_replaced ?
			     json_integer((json_int_t)recording_time(recording,
								     recording->clock_replaced)) :
			     json_null());
	printf("\"unhooked_calls\": %" PRIu64 ",\n", recording->unhooked);
	printf("\"min_time_ns\": %" PRIu64 ",\n", info->min_time);
	print_member("damage", json_text(*report->source->damage ? report->source->damage : NULL));
	print_member("triggers", marks_json(report, MARK_TRIGGER));
	print_member("dropped", marks_json(report, MARK_OFF));
	printf("\"%s\": ", key);
}

static void print_fact(const char *before, const char *text, const char *after)
{
	if (!text)
		return;
	fputs(before, stdout);
	text_print(stdout, text);
	fputs(after, stdout);
}

static void print_trigger(const struct report *report, const struct profile_mark *kept)
{
	const struct mark *mark = &kept->mark;

	printf("Trigger: %s", function_label(report->source->recording, mark->function));
	print_fact(" in ", kept->thread.name, "");
	printf(" (%u), ending at %ss", kept->thread.tid, format_seconds(mark->time).text);
	if (mark->has_call)
		printf(" after %s", format_duration((int64_t)mark->call_duration).text);
	putchar('\n');
}

static void begin_text(const struct report *report)
{
	const struct recording_info *info = &report->source->recording->info;
	const struct profile *profile = &report->profile;

	printf("%s call%s of %s function%s in %s", format_count((int64_t)report->calls).text,
	       plural(report->calls), format_count((int64_t)report->functions).text,
	       plural(report->functions), format_duration((int64_t)duration_of(report)).text);
	print_fact(", kernel ", info->kernel, "");
	print_fact(", ", info->engine, " engine");
	print_fact(", ", info->clock, " clock");
	putchar('\n');
	if (info->call_cost_ps)
		printf("Tracing added %s a call, which %s\n",
		       format_duration((int64_t)call_cost_ns(report)).text,
		       report->options->compensate ? "has been taken out" : "is in these times");
	for (size_t i = 0; i < profile->nr_marks; i++)
		if (profile->marks[i].mark.kind == MARK_TRIGGER)
			print_trigger(report, &profile->marks[i]);
	putchar('\n');
}

void report_begin(const struct report *report, const char *key)
{
	if (report->format == OUTPUT_JSON)
		begin_json(report, key);
	else if (report->format == OUTPUT_TEXT)
		begin_text(report);
}

static void print_dropped(const struct report *report)
{
	const char *heading =
		"\nDropped to keep within --max-overhead; later calls are not counted:\n";

	for (size_t i = 0; i < report->profile.nr_marks; i++) {
		const struct mark *mark = &report->profile.marks[i].mark;

		if (mark->kind != MARK_OFF)
			continue;
		printf("%s  at %ss  %s\n", heading, format_seconds(mark->time).text,
		       function_label(report->source->recording, mark->function));
		heading = "";
	}
}

void report_end(struct report *report)
{
	if (report->format == OUTPUT_JSON)
		puts("}");
	else if (report->format == OUTPUT_TEXT)
		print_dropped(report);
	groups_clear(&report->groups);
	profile_clear(&report->profile);
	report->calls = report->functions = 0;
}
