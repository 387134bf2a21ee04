// SPDX-License-Identifier: GPL-2.0
/* report --tree. It can have far more rows than a struct table should hold, so it prints its own. */
#include <inttypes.h>
#include <xtrace/netlink.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "summary/tree.h"
#include "view/label.h"
#include "view/path.h"
#include "view/report/report.h"

struct paths {
	struct report *report;
	struct tree tree;
	bool *called;	  /* by id */
	struct path path; /* to the node being printed */
	uint64_t least;	  /* the total below which a path is not shown */
};

static void on_end(void *context, struct call *call)
{
	struct paths *paths = context;

	paths->report->calls += call->ending == CALL_COMPLETE;
	paths->report->functions += !paths->called[call->id];
	paths->called[call->id] = true;
}

static void on_mark(void *context, const struct mark *mark)
{
	profile_add_mark(&((struct paths *)context)->report->profile, mark);
}

static void print_states(const struct split *time)
{
	for (enum state state = STATE_SLEEPING; state < NR_STATES; state++)
		if (time->ns[state])
			printf("  %s%s %s%s", colour(COLOUR_YELLOW), state_name(state),
			       format_duration((int64_t)time->ns[state]).text,
			       colour(COLOUR_RESET));
}

/* Only a node's own pauses are named, so each is seen once, where it happened. */
static void print_text(const struct paths *paths, const struct tree_node *node)
{
	uint64_t total = split_sum(&node->total), whole = split_sum(&paths->tree.root.total);

	printf("%5.1f%%  %8s  %8s  %11s  %*s%s", whole ? 100.0 * (double)total / (double)whole : 0,
	       format_duration((int64_t)total).text,
	       node->calls ? format_duration((int64_t)split_sum(&node->own)).text : "-",
	       format_count((int64_t)node->calls).text, 2 * ((int)paths->path.length - 1), "",
	       function_label(paths->report->source->recording, node->function));
	if (node->incomplete)
		printf("  (%s incomplete)", format_count((int64_t)node->incomplete).text);
	print_states(&node->own);
	report_print_source(paths->report, node->function);
	putchar('\n');
}

/* One line for @node and its lighter siblings, so that the lines still add up. */
static void print_rest(const struct paths *paths, const struct tree_node *node)
{
	uint64_t whole = split_sum(&paths->tree.root.total), total = 0, calls = 0;
	size_t count = 0;

	for (; node; node = node->sibling, count++) {
		total += split_sum(&node->total);
		calls += node->calls;
	}
	printf("%5.1f%%  %8s  %8s  %11s  %*s%s(%zu lighter)%s\n",
	       whole ? 100.0 * (double)total / (double)whole : 0,
	       format_duration((int64_t)total).text, "-", format_count((int64_t)calls).text,
	       2 * (int)paths->path.length, "", colour(COLOUR_DIM), count, colour(COLOUR_RESET));
}

static void print_csv(const struct paths *paths, const struct tree_node *node)
{
	const struct recorded_function *function = node->function;
	char *path = path_text(&paths->path);

	text_print_csv(stdout, function->name);
	putchar(',');
	text_print_csv(stdout, function->module);
	printf(",%zu,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, paths->path.length - 1,
	       node->calls, node->incomplete, split_sum(&node->total), split_sum(&node->own));
	for (enum state state = STATE_SLEEPING; state < NR_KNOWN_STATES; state++)
		printf(",%" PRIu64, node->total.ns[state]);
	putchar(',');
	text_print_csv(stdout, path);
	if (paths->report->with_source && function->file) {
		putchar(',');
		text_print_csv(stdout, function->file);
		printf(",%u", function->line);
	} else if (paths->report->with_source) {
		fputs(",,", stdout);
	}
	putchar('\n');
	free(path);
}

/* Leaves the object open, for its children. */
static void print_json(const struct paths *paths, const struct tree_node *node)
{
	json_t *function = report_function_json(paths->report, node->function);

	printf("%s\n%*s{", node == node->parent->child ? "" : ",", 2 * (int)paths->path.length, "");
	json_write(stdout, function, JSON_EMBED);
	printf(", \"calls\": %" PRIu64 ", \"incomplete\": %" PRIu64 ", \"total_ns\": %" PRIu64
	       ", \"self_ns\": %" PRIu64,
	       node->calls, node->incomplete, split_sum(&node->total), split_sum(&node->own));
	for (enum state state = STATE_SLEEPING; state < NR_STATES; state++)
		if (state != STATE_UNKNOWN || node->total.ns[state])
			printf(", \"%s_ns\": %" PRIu64, state_name(state), node->total.ns[state]);
	fputs(", \"children\": ", stdout);
}

/* It recurses no deeper than CALLS_MAX_DEPTH. */
static void print_children(struct paths *paths, const struct tree_node *parent)
{
	static void (*const print[])(const struct paths *, const struct tree_node *) = {
		[OUTPUT_TEXT] = print_text,
		[OUTPUT_CSV] = print_csv,
		[OUTPUT_JSON] = print_json,
	};
	enum output_format format = paths->report->format;
	size_t left = paths->report->limit;

	if (format == OUTPUT_JSON)
		putchar('[');
	for (const struct tree_node *node = parent->child; node && left--; node = node->sibling) {
		if (split_sum(&node->total) < paths->least) {
			if (format == OUTPUT_TEXT)
				print_rest(paths, node);
			break;
		}
		path_append(&paths->path, node->function);
		print[format](paths, node);
		print_children(paths, node);
		paths->path.length--;
		if (format == OUTPUT_JSON)
			putchar('}');
	}
	if (format == OUTPUT_JSON)
		fputs(parent->parent ? "]" : "\n]\n", stdout);
}

void report_tree(struct report *report)
{
	struct paths paths = { .report = report,
			       .called = xcalloc(XTRACE_MAX_FUNCTIONS, sizeof(bool)) };

	tree_read(&paths.tree, report->source, report->options,
		  &(struct tree_reader){ .end = on_end, .mark = on_mark, .context = &paths });
	if (report->most_paths)
		paths.least = tree_least_total(&paths.tree, report->most_paths);

	report_begin(report, "tree");
	if (report->format == OUTPUT_TEXT)
		printf("%s%6s  %8s  %8s  %11s  function%s\n", colour(COLOUR_BOLD), "share", "total",
		       "self", "calls", colour(COLOUR_RESET));
	else if (report->format == OUTPUT_CSV)
		printf("name,module,depth,calls,incomplete,total_ns,self_ns,sleeping_ns,runnable_ns,interrupt_ns,path%s\n",
		       report->with_source ? ",file,line" : "");
	print_children(&paths, &paths.tree.root);
	if (paths.least && report->format == OUTPUT_TEXT)
		printf("\nThese are the heaviest of %s paths; --paths 0 shows all.\n",
		       format_count((int64_t)paths.tree.nr_nodes).text);
	report_end(report);
	path_clear(&paths.path);
	tree_clear(&paths.tree);
	free(paths.called);
}
