// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/parse.h"
#include "cmd/reading.h"
#include "export/export.h"
#include "export/xray.h"

#define DEFAULT_LIMIT 100

enum {
	OPTION_TO = OPTION_VERB,
	OPTION_STATE,
	OPTION_LIMIT,
	OPTION_IDS_FROM
};

struct format {
	const char *name;
	void (*write)(const struct export_job *job);
	bool binary;	 /* never for a terminal */
	bool needs_path; /* it writes a second file beside the first */
	bool takes_state;
	bool takes_limit;
	bool takes_ids;
};

static const struct format formats[] = {
	{ .name = "chrome", .write = export_chrome },
	{ .name = "folded", .write = export_folded, .takes_state = true },
	{ .name = "html", .write = export_html },
	{ .name = "pprof", .write = export_pprof, .binary = true },
	{ .name = "dot", .write = export_dot, .takes_state = true, .takes_limit = true },
	{ .name = "xray", .write = export_xray, .needs_path = true, .takes_ids = true },
	{ .name = "xray-yaml", .write = export_xray_yaml, .takes_ids = true },
};

static const struct format *find_format(const char *name)
{
	char names[128] = "", *end = names;

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		if (name && !strcmp(name, formats[i].name))
			return &formats[i];
		end = stpcpy(stpcpy(end, i ? ", " : ""), formats[i].name);
	}
	if (name)
		die_usage("there is no format '%s'; --to takes one of %s", name, names);
	die_usage("choose a format with --to: one of %s", names);
}

static enum state find_state(const char *name)
{
	for (enum state state = 0; state < NR_STATES; state++)
		if (!strcmp(name, state_name(state)))
			return state;
	die_usage("--state takes running, sleeping, runnable or interrupt, not '%s'", name);
}

static bool is_same_file(const char *one, const char *other)
{
	struct stat a, b;

	return !stat(one, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static FILE *open_output(const char *path, const char *input)
{
	FILE *out;
	int fd;

	if (!path)
		return stdout;
	if (is_same_file(path, input))
		die("%s is the recording itself; give -o another name", path);
	/* It shows what the recording shows, so it is as private. */
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
	out = fd < 0 ? NULL : fdopen(fd, "w");
	if (!out)
		die("cannot create %s: %m", path);
	return out;
}

static int run(int argc, char **argv)
{
	static const struct option options[] = {
		{ "to", required_argument, NULL, OPTION_TO },
		{ "output", required_argument, NULL, 'o' },
		{ "state", required_argument, NULL, OPTION_STATE },
		{ "limit", required_argument, NULL, OPTION_LIMIT },
		{ "ids-from", required_argument, NULL, OPTION_IDS_FROM },
		READING_OPTIONS,
		{},
	};
	struct export_job job = { .state = NR_STATES, .limit = DEFAULT_LIMIT };
	const char *name = NULL, *limit = NULL;
	const struct format *format;
	struct reading reading = {};
	int option;

	while ((option = next_option(argc, argv, options)) != -1) {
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
		else
			reading_option(&reading, option, optarg);
	}
	expect_no_operands(argc, argv);
	format = find_format(name);
	if (job.state != NR_STATES && !format->takes_state)
		die_usage("--state does not apply to %s", name);
	if (limit && !format->takes_limit)
		die_usage("--limit does not apply to %s", name);
	if (job.ids_from && !format->takes_ids)
		die_usage("--ids-from does not apply to %s", name);
	if (limit)
		job.limit = option_number("--limit", limit, 0, UINT32_MAX);
	if (!job.path && (format->needs_path || (format->binary && isatty(STDOUT_FILENO))))
		die_usage("--to %s needs a file to write: add -o FILE", name);

	reading_open(&reading);
	job.source = reading.source;
	job.options = &reading.options;
	job.out = open_output(job.path, reading.path);
	format->write(&job);
	if (job.path && (ferror(job.out) || fclose(job.out)))
		die("cannot write %s: %m", job.path);
	return reading_close(&reading);
}

VERB(export, .group = VERB_READ, .summary = "write a recording for another tool, or as a web page",
     .usage = "--to FORMAT [-o FILE] [OPTIONS]",
     .help = "Formats:\n"
	     "  chrome                a timeline with a track a thread, for Perfetto\n"
	     "  folded                a call path a line, for flame graph tools\n"
	     "  html                  one page with a table, histograms and a flame graph\n"
	     "  pprof                 a profile for pprof and for profile stores\n"
	     "  dot                   the call graph, for Graphviz\n"
	     "  xray                  a log for llvm-xray, and FILE.map for its --instr_map\n"
	     "  xray-yaml             the same as YAML, with events\n"
	     "\n"
	     "Options:\n"
	     "      --to FORMAT       what to write\n"
	     "  -o, --output FILE     where (default: standard output)\n"
	     "      --state STATE     folded, dot: only the time spent running, sleeping,\n"
	     "                        runnable or in an interrupt\n"
	     "      --ids-from MAP    xray, xray-yaml: number functions as in an earlier export\n"
	     "      --limit N         dot: draw the N longest functions (default 100; 0: all)\n" READING_HELP,
     .run = run);
