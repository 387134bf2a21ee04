// SPDX-License-Identifier: GPL-2.0
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/outfile.h"
#include "base/terminal.h"
#include "base/parse.h"
#include "cmd/reading.h"
#include "export/destination.h"
#include "export/export.h"
#include "export/xray.h"

#define DEFAULT_LIMIT 100

enum {
	OPTION_TO = OPTION_VERB,
	OPTION_STATE,
	OPTION_LIMIT,
	OPTION_IDS_FROM,
	OPTION_EXPLAIN,
	OPTION_NO_EXPLAIN,
};

struct format {
	const char *name;
	void (*write)(const struct export_job *job);
	const char *suffixes[2]; /* of the files that are taken to be of it */
	bool timeline;		 /* it keeps the clock's times */
	bool compressed;	 /* by itself, and so never for a terminal */
	bool gzipped;		 /* as a whole, so that .gz adds nothing */
	bool needs_path;	 /* it writes a second file beside the first */
	bool takes_state;
	bool takes_limit;
	bool explains;
	bool is_xray; /* it numbers its functions, and writes their names to FILE.map */
};

/* clang-format off */
static const struct format formats[] = {
	{ "chrome", export_chrome, { ".json" }, .timeline = true },
	{ "perfetto", export_perfetto, { ".pftrace", ".perfetto-trace" }, .timeline = true, .compressed = true },
	{ "folded", export_folded, { ".folded" }, .takes_state = true },
	{ "html", export_html, { ".html", ".htm" }, .explains = true },
	{ "pprof", export_pprof, { ".pb", ".pprof" }, .compressed = true, .gzipped = true },
	{ "dot", export_dot, { ".dot", ".gv" }, .takes_state = true, .takes_limit = true },
	{ "xray", export_xray, { ".xray" }, .timeline = true, .needs_path = true, .is_xray = true },
	{ "xray-yaml", export_xray_yaml, { ".yaml", ".yml" }, .timeline = true, .is_xray = true },
};
/* clang-format on */

static bool names_format(const char *path, const struct format *format)
{
	char *stem = xstrndup(path, strlen(path) - (has_suffix(path, ".gz") ? strlen(".gz") : 0));
	bool named = false;

	for (size_t i = 0; i < ARRAY_SIZE(format->suffixes) && format->suffixes[i]; i++)
		named |= has_suffix(stem, format->suffixes[i]);
	free(stem);
	return named;
}

static const struct format *find_format(const char *name, const char *path)
{
	char names[128] = "", *end = names;

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (name ? !strcasecmp(name, formats[i].name) :
			   path && names_format(path, &formats[i]))
			return &formats[i];
		end = stpcpy(stpcpy(end, i ? ", " : ""), formats[i].name);
	}
	if (name)
		die_usage("there is no format '%s'; --to takes one of %s", name, names);
	die_usage("choose a format with --to: one of %s", names);
}

static enum state find_state(const char *name)
{
	for (enum state state = 0; state < NR_KNOWN_STATES; state++)
		if (!strcasecmp(name, state_name(state)))
			return state;
	die_usage("--state takes running, sleeping, runnable or interrupt, not '%s'", name);
}

static bool wants_gzip(const struct format *format, const char *path)
{
	const char *suffix = compression_suffix(path);

	if (suffix && format->needs_path)
		die_usage("llvm-xray reads no compressed log; leave %s out of the name", suffix);
	if (suffix && strcmp(suffix, ".gz") != 0)
		die_usage("export cannot write %s, only .gz; or pipe its output", suffix);
	return suffix && !format->gzipped;
}

static void check_destination(const struct format *format, const char *path,
			      const struct reading *reading)
{
	char *map = xasprintf("%s.map", path);

	outfile_check(path);
	destination_check(path, reading->paths, reading->instr_maps, format->is_xray);
	if (format->is_xray)
		destination_check(map, reading->paths, reading->instr_maps, false);
	free(map);
}

static int run(int argc, char **argv)
{
	struct export_job job = { .state = NR_STATES, .limit = DEFAULT_LIMIT };
	const char *name = NULL, *limit = NULL;
	const struct format *format;
	struct reading reading = SUMMING_READING;
	int option, status;
	bool gzip, *subject_functions = NULL;

	while ((option = next_option(argc, argv)) != -1) {
		if (option == OPTION_TO)
			name = optarg;
		else if (option == 'o')
			job.path = strcmp(optarg, "-") ? optarg : NULL;
		else if (option == OPTION_STATE)
			job.state = find_state(optarg);
		else if (option == OPTION_LIMIT)
			limit = optarg;
		else if (option == OPTION_IDS_FROM)
			job.ids_from = optarg;
		else if (option == OPTION_EXPLAIN)
			job.subject = optarg;
		else if (option == OPTION_NO_EXPLAIN)
			job.explains_nothing = true;
		else
			reading_option(&reading, option, optarg);
	}
	expect_no_operands(argc, argv);
	format = find_format(name, job.path);
	name = format->name;
	if (format->timeline && !reading.asked_to_compensate)
		reading.options.compensate = false;
	if (job.state != NR_STATES && !format->takes_state)
		die_usage("--state does not apply to %s", name);
	if (limit && !format->takes_limit)
		die_usage("--limit does not apply to %s", name);
	if (job.ids_from && !format->is_xray)
		die_usage("--ids-from does not apply to %s", name);
	if ((job.subject || job.explains_nothing) && !format->explains)
		die_usage("--%sexplain does not apply to %s", job.subject ? "" : "no-", name);
	if (job.subject && job.explains_nothing)
		die_usage("give either --explain or --no-explain");
	if (limit)
		job.limit = option_number("--limit", limit, 0, UINT32_MAX);
	if (!job.path && (format->needs_path || (format->compressed && isatty(STDOUT_FILENO))))
		die_usage("--to %s needs a file to write: add -o FILE", name);

	gzip = job.path && wants_gzip(format, job.path);

	reading_open(&reading);
	if (job.path)
		check_destination(format, job.path, &reading);
	if (job.subject)
		job.subject_functions = subject_functions = reading_resolve(&reading, job.subject);
	job.source = reading.source;
	job.options = &reading.options;
	job.out = job.path ? destination_open(job.path, gzip) : stdout;
	if (isatty(fileno(job.out)))
		progress_end();
	format->write(&job);
	free(subject_functions);
	if (job.path)
		destination_close(job.out, job.path);
	status = reading_close(&reading);
	if (status != STATUS_FAILED)
		outfile_commit();
	return status;
}

static const struct option_row option_table[] = {
	{ "to", OPTION_TO, "FORMAT", "what to write (default: as the end of FILE's name says)",
	  "chrome perfetto folded html pprof dot xray xray-yaml" },
	{ "output", 'o', "FILE", "where (default: standard output); FILE.gz is compressed" },
	{ "state", OPTION_STATE, "STATE",
	  "folded, dot: only the time spent running, sleeping, runnable or in an interrupt",
	  "running sleeping runnable interrupt" },
	{ "ids-from", OPTION_IDS_FROM, "MAP",
	  "xray, xray-yaml: number functions as in an earlier export" },
	{ "limit", OPTION_LIMIT, "N", "dot: draw the N longest functions (default 100; 0: all)" },
	{ "explain", OPTION_EXPLAIN, "NAME",
	  "html: explain this function (default: the trigger's, or that of the slowest call that is no plain wait)" },
	{ "no-explain", OPTION_NO_EXPLAIN, NULL, "html: explain none, which is quicker" },
	INCLUDE(reading_options),
	HEADING("Formats"),
	TERM("chrome", "a timeline with a track a thread, as JSON"),
	TERM("perfetto",
	     "the same in Perfetto's own format, with what each CPU ran and who woke whom"),
	TERM("folded", "a call path a line, for flame graph tools"),
	TERM("html", "one page with explain's answer, a flame graph, a table and histograms"),
	TERM("pprof", "a profile for pprof and for profile stores"),
	TERM("dot", "the call graph, for Graphviz"),
	TERM("xray", "a log for llvm-xray, and FILE.map for its --instr_map"),
	TERM("xray-yaml", "the same as YAML, with events"),
	{},
};

VERB(export, .group = VERB_READ, .summary = "write a recording for another tool, or as a web page",
     .usage = "[--to FORMAT] [-o FILE] [OPTIONS]",
     .description = "Writes a recording in one of the formats below.", .options = option_table,
     .run = run);
