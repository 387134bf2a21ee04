// SPDX-License-Identifier: GPL-2.0
#include "cmd/reading.h"

#include <string.h>
#include <unistd.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/terminal.h"
#include "decode/input.h"
#include "file/gaps.h"
#include "symbols/selection.h"
#include "symbols/source.h"

#define DEFAULT_INPUT "xtrace.data"
#define MOST_INPUTS 2

const struct option_row narrowing_options[] = {
	{ "functions", 'f', "SELECTION", "only these functions", .repeats = true },
	{ "list", OPTION_READING_LIST, "FILE", "only the functions that this file names",
	  .repeats = true },
	{ "exclude", 'x', "PATTERN", "leave these functions out", .repeats = true },
	{ "pid", 'p', "PID,...", "only these processes or threads", .repeats = true },
	{ "min-time", OPTION_MIN_TIME, "TIME", "only calls that last this long, such as 100us" },
	{ "where", OPTION_READING_WHERE, "CLAUSE",
	  "of this function, only such calls: 'vfs_read: result < 0 || duration > 5ms'",
	  .repeats = true },
	{ "depth", OPTION_DEPTH, "N", "only the outermost N levels" },
	{ "time", OPTION_TIME, "FROM,TO", "only this part, counted from the start: 1.5s,2s" },
	{ "no-compensate", OPTION_NO_COMPENSATE, NULL,
	  "give the clock's times, with the tracer's own cost in them" },
	{ "compensate", OPTION_COMPENSATE, NULL,
	  "take that cost out: the default, except in timelines" },
	{ "source", OPTION_SOURCE, "[=PATH]", "add file and line, from a debug vmlinux or module",
	  .repeats = true },
	{ "instr-map", OPTION_INSTR_MAP, "BINARY", "where an XRay log's function names come from",
	  .repeats = true },
	{ "tail-calls", OPTION_TAIL_CALLS, "nest|split",
	  "end a call with its tail callee, or at the jump", "nest split" },
	{},
};

const struct option_row reading_options[] = {
	{ "input", 'i', "FILE",
	  "the recording (default: xtrace.data) or an XRay log; repeat it for both",
	  .repeats = true },
	INCLUDE(narrowing_options),
	{},
};

/* What the command line says of all inputs alike. */
static struct selection selection;
static uint32_t *pids;
static bool *pids_seen;
static size_t nr_open;
static const char **instr_maps; /* one for each input or log; the last serves the rest */
static size_t nr_instr_maps;
static struct clause **clauses;
static size_t nr_clauses;

/* A bare number is seconds, as replay shows them. */
static uint64_t parse_moment(const char *text)
{
	return text[strspn(text, " ")] ? option_seconds("--time", text) : 0;
}

static void parse_range(struct calls_options *options, const char *argument)
{
	const char *comma = strchr(argument, ',');
	char *from;

	if (!comma)
		die_usage("--time takes FROM,TO, such as 1.5s,2s; either may be left out");
	from = xstrndup(argument, comma - argument);
	options->from = parse_moment(from);
	options->to = parse_moment(comma + 1);
	free(from);
	if (comma[1 + strspn(comma + 1, " ")] && options->to <= options->from)
		die_usage("--time %s: the end must come after the start", argument);
}

void reading_add_path(struct reading *reading, const char *path)
{
	size_t count = 0;

	for (; reading->paths && reading->paths[count]; count++)
		if (!strcmp(reading->paths[count], path))
			return;
	reading->paths = xreallocarray(reading->paths, count + 2, sizeof(*reading->paths));
	reading->paths[count] = path;
	reading->paths[count + 1] = NULL;
}

bool reading_option(struct reading *reading, int option, const char *argument)
{
	struct calls_options *options = &reading->options;

	switch (option) {
	case 'i':
		reading_add_path(reading, argument);
		break;
	case 'f':
		selection_add(&selection, argument);
		break;
	case 'x':
		selection_exclude(&selection, argument);
		break;
	case OPTION_READING_LIST:
		selection_add_list(&selection, argument);
		break;
	case 'p':
		option_pids(argument, 0, UINT32_MAX, &pids, &options->nr_pids);
		options->pids = pids;
		break;
	case OPTION_MIN_TIME:
		options->min_time = option_duration("--min-time", argument);
		break;
	case OPTION_READING_WHERE:
		*ARRAY_APPEND(clauses, nr_clauses) = clause_of_option("--where", argument);
		break;
	case OPTION_DEPTH:
		options->depth = option_number("--depth", argument, 1, UINT32_MAX);
		break;
	case OPTION_TIME:
		parse_range(options, argument);
		break;
	case OPTION_COMPENSATE:
	case OPTION_NO_COMPENSATE:
		options->compensate = reading->asked_to_compensate = option == OPTION_COMPENSATE;
		break;
	case OPTION_SOURCE:
		reading->with_source = true;
		if (argument)
			source_add_path(argument);
		break;
	case OPTION_INSTR_MAP:
		*ARRAY_APPEND(instr_maps, nr_instr_maps) = argument;
		break;
	case OPTION_TAIL_CALLS:
		options->split_tail_calls = !strcasecmp(argument, "split");
		if (!options->split_tail_calls && strcasecmp(argument, "nest"))
			die_usage("--tail-calls takes nest or split, not '%s'", argument);
		break;
	default:
		return false;
	}
	return true;
}

void reading_expect_no_operands(int argc, char **argv)
{
	if (optind < argc)
		die_usage("%s does not take '%s'; name %s", argv[0], argv[optind],
			  access(argv[optind], F_OK) ? "functions with -f" : "a recording with -i");
}

static void add_to_catalog(struct catalog *catalog, const struct recording *recording)
{
	for (uint32_t id = 0; id < recording->nr_ids; id++) {
		const struct recorded_function *function = recording->functions[id];
		const char **names;

		if (!function)
			continue;
		names = xcalloc(1 + function->nr_aliases, sizeof(*names));
		names[0] = function->name;
		memcpy(names + 1, function->aliases, function->nr_aliases * sizeof(*names));
		catalog_add(catalog, &(struct symbol){ .id = id,
						       .offset = function->offset,
						       .flags = function->flags,
						       .nr_names = 1 + function->nr_aliases,
						       .names = names,
						       .module = function->module,
						       .build_id = function->build_id });
		free(names);
	}
}

static int finish_input(const struct reading *reading)
{
	fflush(stdout);
	recording_warn_of_gaps(reading->recording, 0);
	if (!reading->source->damage[0])
		return STATUS_DONE;
	warning("%s is %s; only what is whole is shown", reading->path, reading->source->damage);
	return STATUS_DAMAGED;
}

/* A name is an error only if none of the inputs has it. Gives each an array, by id. */
static void resolve(const struct reading *const *readings, bool **chosen, size_t count,
		    const struct selection *wanted)
{
	struct catalog *catalog = catalog_new();
	int status = STATUS_FAILED;
	size_t ends[MOST_INPUTS];
	struct choices choices;

	for (size_t i = 0; i < count; i++) {
		add_to_catalog(catalog, readings[i]->recording);
		ends[i] = catalog->nr_symbols;
	}
	if (!selection_resolve(wanted, catalog, SELECT_RECORDED | SELECT_ALL_BY_DEFAULT,
			       &choices)) {
		/* The function may be in what was lost or damaged. */
		for (size_t i = 0; i < count; i++)
			status = finish_input(readings[i]) ?: status;
		exit(status);
	}
	for (size_t i = 0, at = 0; i < count; i++) {
		chosen[i] = xcalloc(XTRACE_MAX_FUNCTIONS, sizeof(bool));
		for (; at < choices.count && choices.items[at].symbol < catalog->symbols + ends[i];
		     at++)
			chosen[i][choices.items[at].symbol->id] = true;
	}
	choices_free(&choices);
	catalog_free(catalog);
}

bool *reading_resolve(const struct reading *reading, const char *name)
{
	struct selection named = {};
	bool *chosen;

	selection_add(&named, name);
	resolve(&reading, &chosen, 1, &named);
	selection_free(&named);
	return chosen;
}

static void find_sources(struct recording *recording)
{
	struct catalog *catalog = catalog_new();
	bool any;

	add_to_catalog(catalog, recording);
	any = !catalog->nr_symbols;
	for (size_t i = 0; i < catalog->nr_symbols; i++) {
		struct recorded_function *function = recording->functions[catalog->symbols[i].id];
		const struct source_line *place = function->file || function->of_program ?
							  NULL :
							  source_find(&catalog->symbols[i]);

		if (place) {
			function->file = recording_copy_string(recording, place->file);
			function->line = place->line;
		}
		any |= !!function->file;
	}
	if (!any)
		warning("no debug information was found for kernel %s: " SOURCE_REMEDY,
			recording->info.kernel ?: "(unknown)");
	catalog_free(catalog);
}

static bool is_shown(const void *shown, const struct recorded_function *function)
{
	return ((const bool *)shown)[function->id];
}

static void check_options(const struct reading *reading)
{
	const struct recording *recording = reading->recording;
	uint64_t duration = recording_time(recording, recording->stop_time);

	if (reading->asked_to_compensate && !recording->info.call_cost_ps)
		warning("%s does not say what tracing cost, so --compensate changes nothing",
			reading->path);
	if (recording->info.min_time)
		note("%s was recorded with --min-time %s, and has no shorter calls", reading->path,
		     format_duration((int64_t)recording->info.min_time).text);
	if (reading->options.from > duration)
		warning("--time begins after the end of %s, which lasts %s", reading->path,
			format_duration((int64_t)duration).text);
}

static void show_progress(double done)
{
	static char what[32] = "Reading";
	static unsigned int passes = 1;

	if (done < 1) {
		progress_of_work(what, done);
		return;
	}
	progress_clear();
	snprintf(what, sizeof(what), "Reading, pass %u", ++passes);
}

/* Each of a pair has one map. A recording that is read with logs has all. */
static void share_instr_maps(struct reading *reading, size_t index, size_t count)
{
	size_t nr_maps = count > 1 ? MIN(nr_instr_maps, 1) : nr_instr_maps;

	if (nr_instr_maps > count && (count > 1 || !reading->paths[1]))
		die_usage("--instr-map is given more often than there are inputs");
	reading->instr_maps = xcalloc(nr_maps + 1, sizeof(*reading->instr_maps));
	for (size_t i = 0; i < nr_maps; i++)
		reading->instr_maps[i] = instr_maps[MIN(index + i, nr_instr_maps - 1)];
}

static void open_input(struct reading *reading, size_t index, size_t count)
{
	if (!reading->paths)
		reading_add_path(reading, DEFAULT_INPUT);
	share_instr_maps(reading, index, count);
	reading->path = reading->paths[0];
	if (reading->paths[1])
		reading->source = input_open_joined(reading->paths, reading->instr_maps,
						    &reading->path);
	else
		reading->source = input_open(reading->path, reading->instr_maps[0]);
	if (!reading->source)
		exit(STATUS_FAILED);
	reading->recording = reading->source->recording;
	nr_open++;
	pids_seen = pids_seen ?: xcalloc(reading->options.nr_pids, sizeof(*pids_seen));
	reading->options.pids_seen = pids_seen;
	reading->options.progress = show_progress;
	reading->options.min_time = MAX(reading->options.min_time,
					reading->recording->info.min_time);
	check_options(reading);
	if (reading->recording->info.kernel)
		source_set_release(reading->recording->info.kernel);
	if (reading->with_source)
		find_sources(reading->recording);
}

static void add_where(struct reading *const *readings, size_t count, const struct clause *clause)
{
	struct selection named = {};
	bool *chosen[MOST_INPUTS];

	selection_add(&named, clause->functions);
	resolve((const struct reading *const *)readings, chosen, count, &named);
	selection_free(&named);
	for (size_t i = 0; i < count; i++) {
		readings[i]->where.recording = readings[i]->recording;
		where_add(&readings[i]->where, clause, chosen[i]);
		readings[i]->options.keeps = where_keeps;
		readings[i]->options.keeps_context = &readings[i]->where;
	}
}

static void open_inputs(struct reading *const *readings, size_t count)
{
	bool *chosen[MOST_INPUTS];

	for (size_t i = 0; i < count; i++)
		open_input(readings[i], i, count);
	for (size_t i = 0; i < nr_clauses; i++)
		add_where(readings, count, clauses[i]);
	if (!selection.nr_patterns)
		return;
	resolve((const struct reading *const *)readings, chosen, count, &selection);
	for (size_t i = 0; i < count; i++) {
		readings[i]->options.shows = is_shown;
		readings[i]->options.shows_context = readings[i]->shown = chosen[i];
	}
}

void reading_open(struct reading *reading)
{
	open_inputs(&reading, 1);
}

void reading_open_pair(struct reading *first, struct reading *second)
{
	open_inputs((struct reading *[]){ first, second }, 2);
}

/* Like a name, -p is an error only if no input has any of it. */
static int judge_pids(const struct calls_options *options)
{
	bool any = !options->nr_pids;

	for (size_t i = 0; i < options->nr_pids; i++)
		any |= pids_seen[i];
	for (size_t i = 0; i < options->nr_pids; i++)
		if (!pids_seen[i])
			(any ? warning : complain)("no process or thread %u ran in the recording%s",
						   pids[i],
						   options->to ? ", up to the end of --time" : "");
	return any ? STATUS_DONE : STATUS_FAILED;
}

int reading_close(struct reading *reading)
{
	int status = finish_input(reading);

	if (!--nr_open)
		status = status ?: judge_pids(&reading->options);

	reading->source->ops->close(reading->source);
	where_free(&reading->where);
	free(reading->shown);
	free(reading->paths);
	free(reading->instr_maps);
	return status;
}
