// SPDX-License-Identifier: GPL-2.0
#include "engine/check.h"

#include "base/memory.h"
#include "base/terminal.h"
#include "base/text.h"
#include "cmd/parser.h"
#include "record/rehearsal.h"

static struct table *tabulate(const struct diagnosis *diagnosis)
{
	static const struct column columns[] = {
		{ "name", NULL, COLUMN_TEXT },
		{ "present", NULL, COLUMN_BOOLEAN },
		{ "needed_by", NULL, COLUMN_TEXT },
		{ "remedy", NULL, COLUMN_TEXT },
	};
	struct table *table = table_new(columns, ARRAY_SIZE(columns));

	for (size_t i = 0; i < diagnosis->nr_features; i++) {
		const struct feature *feature = &diagnosis->features[i];

		table_add_text(table, feature->name);
		table_add_number(table, feature->present);
		table_add_text(table, feature->needed_by);
		table_add_text(table, feature->remedy);
	}
	return table;
}

static const char *verdict(const struct diagnosis *diagnosis)
{
	if (diagnosis->kmod)
		return "Ready to trace, with the module.";
	if (diagnosis->bpf && diagnosis->kmod_loadable)
		return "Ready to trace, with BPF. Load the module for speed and for every feature.";
	if (diagnosis->bpf)
		return diagnosis->ok ? "Ready to trace, with BPF only." :
				       "The module cannot trace, but --engine bpf can.";
	return diagnosis->kmod_loadable ? "Cannot trace until the module is loaded." :
					  "Cannot trace: see what is missing above.";
}

static void print_for_people(const struct diagnosis *diagnosis)
{
	for (size_t i = 0; i < diagnosis->nr_features; i++) {
		const struct feature *feature = &diagnosis->features[i];

		printf("%-20s %s%s%s  for %s\n", feature->name,
		       colour(feature->present ? COLOUR_GREEN : COLOUR_RED),
		       feature->present ? "present" : "missing", colour(COLOUR_RESET),
		       feature->needed_by);
		if (feature->remedy)
			printf("    %s\n", feature->remedy);
	}
	printf("\n%s\n", verdict(diagnosis));
}

static int run(int argc, char **argv)
{
	struct diagnosis diagnosis;
	struct table *table;
	struct refusals refusals = {};

	next_option(argc, argv);
	expect_no_operands(argc, argv);
	refusals.counter = rehearse("kmod", XTRACE_CLOCK_COUNTER);
	if (refusals.counter)
		refusals.kmod = rehearse("kmod", XTRACE_CLOCK_DEFAULT);
	refusals.bpf = rehearse("bpf", XTRACE_CLOCK_DEFAULT);
	diagnose(&diagnosis, &refusals);
	table = tabulate(&diagnosis);
	if (output_format() == OUTPUT_JSON)
		json_print(json_pack("{sb s{sb sb} so}", "ok", diagnosis.ok, "engines", "kmod",
				     diagnosis.kmod, "bpf", diagnosis.bpf, "features",
				     table_json(table)));
	else if (output_format() == OUTPUT_CSV)
		table_print(table, OUTPUT_CSV);
	else
		print_for_people(&diagnosis);
	table_free(table);
	free(refusals.counter);
	free(refusals.kmod);
	free(refusals.bpf);
	return diagnosis.ok ? STATUS_DONE : STATUS_FAILED;
}

static const struct option_row option_table[] = {
	FORMAT_OPTIONS("for programs"),
	{},
};

VERB(check, .group = VERB_PREPARE, .summary = "Say whether this machine can trace, and if not, why",
     .usage = "[--json | --csv]",
     .description = "Lists each CPU feature and kernel facility: whether it is present, what "
		    "needs it, and the remedy. Then it records one call with each engine. It "
		    "works before the module is loaded. The exit status is 0 if 'record' works.",
     .options = option_table, .run = run);
