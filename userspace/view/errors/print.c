// SPDX-License-Identifier: GPL-2.0
#include "view/errors/errors.h"

#include <string.h>
#include <sys/wait.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "view/errors/follow.h"
#include "view/label.h"
#include "view/path.h"

#define INDENT "    "

static const char *const fates[] = {
	[FATE_RETURNED] = "returned",
	[FATE_DELIVERED] = "delivered",
	[FATE_SWALLOWED] = "swallowed",
};

static void append_place(struct path *path, const struct place *place)
{
	if (place->key.caller)
		append_place(path, place->key.caller);
	path_append(path, place->key.function);
}

static struct path origin_path(const struct finding *finding)
{
	struct path path = {};

	append_place(&path, finding->course.origin);
	return path;
}

static struct formatted errno_text(const struct finding *finding)
{
	const char *name = errno_name(finding->course.number);
	struct formatted result;

	if (name)
		snprintf(result.text, sizeof(result.text), "%s", name);
	else
		snprintf(result.text, sizeof(result.text), "E%d", finding->course.number);
	return result;
}

static void print_moment(const struct thread *thread, uint64_t time)
{
	text_print(stdout, thread->name);
	printf(" (%u) at %.6fs", thread->tid, (double)time / 1e9);
}

static void print_heading(const struct errors_job *job, const struct finding *finding)
{
	const struct recorded_function *origin = finding->course.origin->key.function;

	printf("%s%s%s from %s%s%s", colour(COLOUR_RED), errno_text(finding).text,
	       colour(COLOUR_RESET), colour(COLOUR_BOLD),
	       function_name(job->source->recording, origin), colour(COLOUR_RESET));
	if (job->with_source && origin->file) {
		fputs(" at ", stdout);
		text_print(stdout, origin->file);
		printf(":%u", origin->line);
	}
	printf(": %s time%s, %sin ", format_count((int64_t)finding->count).text,
	       plural(finding->count), finding->count > 1 ? "first " : "");
	print_moment(&finding->thread, finding->start);
	putchar('\n');
}

static void print_course(const struct recording *recording, const struct course *course)
{
	if (course->message) {
		fputs(INDENT "The kernel says: ", stdout);
		bytes_print(stdout, course->message, strlen(course->message), false);
		putchar('\n');
	}
	if (course->carrier)
		printf(INDENT "Carried through memory to %s, unless that failed by itself\n",
		       function_name(recording, course->carrier));
	if (course->taker)
		printf(INDENT "%s %s\n",
		       course->fate == FATE_DELIVERED ? "Delivered to" : "Swallowed by",
		       function_name(recording, course->taker));
}

static void print_testimony(const struct testimony *last)
{
	const struct sighting *sighting = &last->sighting;

	fputs(INDENT "Last seen by ", stdout);
	print_moment(&last->thread, sighting->time);
	if (*sighting->name) {
		fputs(", for ", stdout);
		bytes_print(stdout, sighting->name, strlen(sighting->name), false);
	}
	if (sighting->reported)
		fputs("; it wrote to stderr", stdout);
	if (last->status != NO_STATUS) {
		fputs(sighting->reported ? " and " : "; it ", stdout);
		if (WIFEXITED(last->status))
			printf("exited with %d", WEXITSTATUS(last->status));
		else
			printf("died of signal %d", WTERMSIG(last->status));
	}
	putchar('\n');
}

static void print_finding(const struct errors_job *job, const struct finding *finding)
{
	struct path_layout layout = { job->source->recording, strlen(INDENT), terminal_width(), 0 };
	struct path path = origin_path(finding);

	print_heading(job, finding);
	fputs(INDENT, stdout);
	path_print(stdout, &path, &layout);
	print_course(job->source->recording, &finding->course);
	if (finding->last)
		print_testimony(finding->last);
	path_clear(&path);
}

/* The heading that a row stands under, or NULL. The rows' order keeps each together. */
static const char *section_of(const struct finding *finding, const struct finding *first)
{
	if (course_is_unseen(&finding->course))
		return "Swallowed in the kernel:";
	if (finding_is_routine(finding))
		return "Probably routine:";
	return finding_is_blamed(first) && !finding_is_blamed(finding) ? "Also seen:" : NULL;
}

static void print_text(const struct errors_job *job, const struct findings *findings,
		       const struct finding **rows, size_t count, bool any_returned)
{
	const char *section = NULL;
	bool blank = true;

	if (!any_returned) {
		puts("No outermost call returned an errno.");
		blank = false;
	}
	if (findings->nr_exits && !findings->nr_failed_exits) {
		puts("Every task that exited did so with status 0.");
		blank = false;
	}
	for (size_t i = 0; i < count; i++) {
		const char *next = section_of(rows[i], rows[0]);

		if (next && next != section)
			printf("%s%s\n", blank ? "" : "\n", next);
		section = next;
		print_finding(job, rows[i]);
		blank = false;
	}
}

static void add_testimony(struct table *table, const struct testimony *last)
{
	table_add_text(table, last->thread.name);
	table_add_number(table, last->thread.tid);
	table_add_number(table, (int64_t)last->sighting.time);
	table_add_text(table, *last->sighting.name ? last->sighting.name : NULL);
	table_add_number(table, last->sighting.reported);
	if (last->status == NO_STATUS)
		table_add_null(table);
	else if (WIFEXITED(last->status))
		table_add_number(table, WEXITSTATUS(last->status));
	else
		table_add_number(table, 128 + WTERMSIG(last->status));
}

#define NR_TESTIMONY_COLUMNS 6

static void add_row(struct table *table, const struct finding *finding)
{
	const struct course *course = &finding->course;
	const struct recorded_function *origin = course->origin->key.function;
	struct path path = origin_path(finding);
	char *text = path_text(&path);

	table_add_text(table, errno_text(finding).text);
	table_add_text(table, origin->name);
	table_add_text(table, text);
	table_add_number(table, (int64_t)finding->count);
	table_add_text(table, origin->module);
	table_add_text(table, finding->thread.name);
	table_add_number(table, finding->thread.tid);
	table_add_number(table, (int64_t)finding->start);
	table_add_text(table, origin->file);
	table_add_number(table, origin->line);
	table_add_text(table, course->message);
	table_add_text(table, course->carrier ? course->carrier->name : NULL);
	table_add_text(table, fates[course->fate]);
	table_add_text(table, course->taker ? course->taker->name : NULL);
	table_add_number(table, finding_is_routine(finding));
	if (finding->last)
		add_testimony(table, finding->last);
	else
		for (int i = 0; i < NR_TESTIMONY_COLUMNS; i++)
			table_add_null(table);
	free(text);
	path_clear(&path);
}

/* In JSON a path is an array, which no table's cell can be. */
static void print_json(const struct table *table, const struct finding **rows, size_t count)
{
	json_t *array = table_json(table);

	for (size_t i = 0; i < count; i++) {
		struct path path = origin_path(rows[i]);

		json_object_set_new(json_array_get(array, i), "path", path_json(&path));
		path_clear(&path);
	}
	json_print(array);
}

static void print_data(const struct errors_job *job, const struct finding **rows, size_t count)
{
	const struct column columns[] = {
		{ "errno", NULL, COLUMN_TEXT },
		{ "origin", NULL, COLUMN_TEXT },
		{ "path", NULL, COLUMN_TEXT },
		{ "count", NULL, COLUMN_COUNT },
		{ "module", NULL, COLUMN_TEXT },
		{ "task", NULL, COLUMN_TEXT },
		{ "tid", NULL, COLUMN_NUMBER },
		{ "start_ns", NULL, COLUMN_DURATION },
		{ job->with_source ? "file" : NULL, NULL, COLUMN_TEXT },
		{ job->with_source ? "line" : NULL, NULL, COLUMN_NUMBER },
		{ "message", NULL, COLUMN_TEXT },
		{ "carrier", NULL, COLUMN_TEXT },
		{ "fate", NULL, COLUMN_TEXT },
		{ "taker", NULL, COLUMN_TEXT },
		{ "routine", NULL, COLUMN_BOOLEAN },
		{ "last_task", NULL, COLUMN_TEXT },
		{ "last_tid", NULL, COLUMN_NUMBER },
		{ "last_ns", NULL, COLUMN_DURATION },
		{ "missing", NULL, COLUMN_TEXT },
		{ "reported", NULL, COLUMN_BOOLEAN },
		{ "exit_status", NULL, COLUMN_NUMBER },
	};
	struct table *table = table_new(columns, ARRAY_SIZE(columns));

	for (size_t i = 0; i < count; i++)
		add_row(table, rows[i]);
	if (job->format == OUTPUT_JSON)
		print_json(table, rows, count);
	else
		table_print(table, job->format);
	table_free(table);
}

void errors_show(const struct errors_job *job)
{
	const struct finding **rows = NULL, *finding;
	struct findings findings = {};
	bool any_returned = false;
	size_t count = 0;

	errors_follow(job->source, job->options, &findings);
	findings_rank(&findings);
	for (finding = findings.rows; finding; finding = finding->hh.next)
		any_returned |= finding->course.fate == FATE_RETURNED;
	for (finding = findings.rows; finding; finding = finding->hh.next) {
		if (course_is_unseen(&finding->course) && any_returned && !job->with_swallowed)
			continue;
		if (finding->count)
			*ARRAY_APPEND(rows, count) = finding;
	}

	if (job->format == OUTPUT_TEXT)
		print_text(job, &findings, rows, count, any_returned);
	else
		print_data(job, rows, count);
	free(rows);
	findings_free(&findings);
}
