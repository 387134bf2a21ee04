// SPDX-License-Identifier: GPL-2.0
/* One page that needs nothing else: the files in page/, around the recording's figures. */
#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <xtrace/netlink.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/text.h"
#include "export/subject.h"
#include "export/task_tree.h"
#include "export/timeline.h"
#include "view/label.h"

/* The lighter ones would be far less than a pixel wide. */
#define MOST_PATHS 20000
#define MOST_BARS 48

#define PAGE_FILE(name) ".incbin \"userspace/export/page/" name "\"\n"
#define EMBED(name, files)                                                          \
	__asm__(".pushsection .rodata\n" #name ":\n" files ".byte 0\n.popsection"); \
	extern const char(name)[]

EMBED(page_style, PAGE_FILE("style.css"));
EMBED(page_body, PAGE_FILE("body.html"));
EMBED(page_script, PAGE_FILE("common.js") PAGE_FILE("histogram.js") PAGE_FILE("table.js")
			   PAGE_FILE("flame.js") PAGE_FILE("explain.js") PAGE_FILE("timeline.js"));

static const char page_head[] =
	"<!DOCTYPE html>\n"
	"<html lang=\"en\">\n"
	"<meta charset=\"utf-8\">\n"
	"<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	"style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
	"<title>xtrace</title>\n";

/* In JSON, "<" can stand only inside a string. Without it, no text can end the element. */
static int write_escaped(const char *text, size_t size, void *out)
{
	for (size_t i = 0; i < size; i++) {
		if (text[i] == '<')
			fputs("\\u003c", out);
		else
			putc_unlocked(text[i], out);
	}
	return 0;
}

static void print_json(FILE *out, const char *before, json_t *value)
{
	fputs(before, out);
	json_dump_callback(value, write_escaped, out, JSON_COMPACT | JSON_ENCODE_ANY);
	json_decref(value);
}

/* What the page shows is no safer for having been escaped in its source. */
static json_t *json_printable(const char *text)
{
	char *printable = text ? text_printable(text) : NULL;
	json_t *string = json_text(printable);

	free(printable);
	return string;
}

static void add_fact(json_t *facts, const char *name, const char *text)
{
	if (text)
		json_object_set_new(facts, name, json_printable(text));
}

static json_t *facts_json(const struct export_job *job, const struct profile *profile)
{
	const struct recording_info *info = &job->source->recording->info;
	time_t start = (time_t)(info->start_realtime / NSEC_PER_SEC);
	json_t *facts = json_object();
	uint64_t calls = 0;
	char date[40];

	for (size_t i = 0; i < profile->nr_rows; i++)
		calls += profile->rows[i]->latency.count;
	add_fact(facts, "calls", format_count((int64_t)calls).text);
	add_fact(facts, "functions", format_count((int64_t)profile->nr_rows).text);
	add_fact(facts, "duration", format_duration((int64_t)export_duration(job)).text);
	if (info->call_cost_ps)
		add_fact(facts, job->options->compensate ? "cost a call, taken out" : "cost a call",
			 format_duration((int64_t)job->source->mean_cost_ps / 1000).text);
	add_fact(facts, "kernel", info->kernel);
	add_fact(facts, "host", info->host);
	add_fact(facts, "engine", info->engine);
	if (start && strftime(date, sizeof(date), "%F %T UTC", gmtime(&start)))
		add_fact(facts, "began", date);
	return facts;
}

/* Whoever is sent the page has not seen standard error. */
static json_t *warnings_json(const struct source *source, const struct task_tree *tree)
{
	json_t *warnings = json_array();
	size_t dropped = 0;

	for (size_t i = 0; i < tree->profile->nr_marks; i++)
		dropped += tree->profile->marks[i].mark.kind == MARK_OFF;
	if (source->recording->lost)
		json_array_append_new(
			warnings,
			json_sprintf("%s events were lost, so some calls are missing.",
				     format_count((int64_t)source->recording->lost).text));
	if (*source->damage)
		json_array_append_new(
			warnings,
			json_string(
				"The recording is cut short or damaged. This is what was whole."));
	if (dropped)
		json_array_append_new(
			warnings,
			json_sprintf(
				"%zu function%s stopped being recorded, to keep the overhead budget.",
				dropped, plural(dropped)));
	if (tree->tree.folded || tree->tree.nr_nodes > MOST_PATHS)
		json_array_append_new(
			warnings,
			json_string(
				"There are too many call paths: the lightest count as their caller's own time."));
	return warnings;
}

/* Bars as [from, to, calls]. */
static json_t *histogram_json(const struct histogram *histogram)
{
	unsigned int first = histogram_bucket(histogram->min),
		     last = histogram_bucket(histogram->max);
	unsigned int step = MAX(HISTOGRAM_STEPS / 16, (last - first) / MOST_BARS + 1);
	json_t *bars = json_array();

	for (unsigned int from = first; from <= last; from += step) {
		unsigned int to = MIN(from + step, HISTOGRAM_BUCKETS - 1);
		uint64_t calls = 0;

		for (unsigned int bucket = from; bucket < to; bucket++)
			calls += histogram_bucket_count(histogram, bucket);
		if (calls)
			json_array_append_new(
				bars, json_pack("[III]", (json_int_t)histogram_bucket_floor(from),
						(json_int_t)histogram_bucket_floor(to),
						(json_int_t)calls));
	}
	return bars;
}

static void set_number(json_t *object, const char *key, uint64_t number)
{
	json_object_set_new(object, key, json_integer((json_int_t)number));
}

static json_t *function_json(const struct recording *recording, const struct profile_row *row)
{
	const struct recorded_function *function = row->function;
	json_t *object = json_object();

	json_object_set_new(object, "label", json_text(function_name(recording, function)));
	json_object_set_new(object, "module", json_printable(function->module));
	json_object_set_new(object, "file", json_printable(function->file));
	set_number(object, "line", function->line);
	set_number(object, "calls", row->latency.count);
	set_number(object, "incomplete", row->incomplete);
	set_number(object, "total_ns", split_sum(&row->total));
	set_number(object, "self_ns", row->self);
	set_number(object, "min_ns", row->latency.min);
	set_number(object, "p50_ns", histogram_percentile(&row->latency, 50));
	set_number(object, "p90_ns", histogram_percentile(&row->latency, 90));
	set_number(object, "p99_ns", histogram_percentile(&row->latency, 99));
	set_number(object, "max_ns", row->latency.max);
	set_number(object, "sleeping_ns", row->total.ns[STATE_SLEEPING]);
	set_number(object, "runnable_ns", row->total.ns[STATE_RUNNABLE]);
	set_number(object, "interrupt_ns", row->total.ns[STATE_INTERRUPT]);
	set_number(object, "unknown_ns", row->total.ns[STATE_UNKNOWN]);
	set_number(object, "id", function->id);
	json_object_set_new(object, "histogram", histogram_json(&row->latency));
	return object;
}

/*
 * Each as [depth, function's id, calls, own time by state...], after its parent. One that is
 * lighter than @least counts as its caller's own time, if it has a caller.
 */
static void print_paths(FILE *out, const struct tree_node *parent, unsigned int depth,
			uint64_t least)
{
	for (const struct tree_node *node = parent->child; node; node = node->sibling) {
		struct split own = node->own;

		if (depth && split_sum(&node->total) < least)
			return;
		for (const struct tree_node *child = node->child; child; child = child->sibling)
			if (split_sum(&child->total) < least)
				split_add(&own, &child->total);

		fprintf(out, "%s[%u,%u,%" PRIu64, depth || node != parent->child ? "," : "", depth,
			node->function->id, node->calls);
		for (enum state state = 0; state < NR_STATES; state++)
			fprintf(out, ",%" PRIu64, own.ns[state]);
		fputc(']', out);
		print_paths(out, node, depth + 1, least);
	}
}

/* As json_printable(), for each string in @value. It changes that in place, and returns it. */
static json_t *make_printable(json_t *value)
{
	const char *key;
	json_t *inner;
	size_t i;

	if (json_is_string(value)) {
		char *printable = text_printable(json_string_value(value));

		json_string_set(value, printable);
		free(printable);
	}
	json_array_foreach(value, i, inner)
		make_printable(inner);
	json_object_foreach(value, key, inner)
		make_printable(inner);
	return value;
}

static void print_answer(FILE *out, const struct explain_question *question)
{
	struct explanation explanation;

	if (explain_gather(&explanation, question)) {
		explain_rank(&explanation);
		print_json(out, ",\n\"explanation\":", make_printable(explain_json(&explanation)));
		print_json(out, ",\n\"by_trigger\":", json_boolean(explanation.by_trigger));
		print_json(out, ",\n\"timeline\":", make_printable(timeline_json(&explanation)));
	} else {
		warning("there is no complete call of %s, so the page explains nothing",
			question->name);
	}
	explain_clear(&explanation);
}

static void print_explanation(FILE *out, const struct export_job *job,
			      const struct profile *profile)
{
	struct explain_question question = { job->source, job->options, job->subject,
					     job->subject_functions };
	const struct recorded_function *function;
	bool *functions;

	if (job->subject) {
		print_answer(out, &question);
		return;
	}
	function = choose_subject(job, profile);
	if (!function)
		return;
	functions = xcalloc(XTRACE_MAX_FUNCTIONS, sizeof(*functions));
	functions[function->id] = true;
	question.name = function_name(job->source->recording, function);
	question.functions = functions;
	print_answer(out, &question);
	free(functions);
}

static void print_data(FILE *out, const struct export_job *job, const struct task_tree *tree)
{
	const struct recording *recording = job->source->recording;
	const struct tree_node *root = &tree->tree.root;
	uint64_t least = tree_least_total(&tree->tree, MOST_PATHS);

	print_json(out, "{\"title\":", json_printable(recording->info.command ?: "recording"));
	print_json(out, ",\n\"facts\":", facts_json(job, tree->profile));
	print_json(out, ",\n\"warnings\":", warnings_json(job->source, tree));
	fputs(",\n\"functions\":[", out);
	for (size_t i = 0; i < tree->profile->nr_rows; i++)
		print_json(out, i ? ",\n" : "\n", function_json(recording, tree->profile->rows[i]));
	fputs("],\n\"tasks\":[", out);
	for (const struct tree_node *task = root->child; task; task = task->sibling) {
		print_json(out, task == root->child ? "\n{\"name\":" : ",\n{\"name\":",
			   json_text(task_tree_name(tree, task)));
		fputs(",\"paths\":[", out);
		print_paths(out, task, 0, least);
		fputs("]}", out);
	}
	fputc(']', out);
	if (!job->explains_nothing)
		print_explanation(out, job, tree->profile);
	fputc('}', out);
}

void export_html(const struct export_job *job)
{
	struct profile profile = {};
	struct task_tree tree = { .profile = &profile };

	task_tree_read(&tree, job);
	fprintf(job->out, "%s<style>\n%s</style>\n<body>\n%s", page_head, page_style, page_body);
	fputs("<script id=\"data\" type=\"application/json\">", job->out);
	print_data(job->out, job, &tree);
	fprintf(job->out, "</script>\n<script>\n%s</script>\n</body>\n</html>\n", page_script);
	task_tree_clear(&tree);
	profile_clear(&profile);
}
