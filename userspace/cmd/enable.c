// SPDX-License-Identifier: GPL-2.0
/* The verbs enable and disable. */
#include "base/message.h"
#include "cmd/selecting.h"
#include "engine/kmod/control.h"
#include "engine/kmod/enabled.h"

static uint32_t count_enabled(void)
{
	struct module_status status;

	control_status(&status);
	return status.enabled;
}

static int sum_up(const char *change, int64_t changed, uint32_t enabled)
{
	if (output_format() != OUTPUT_TEXT)
		summary_print(json_pack("{sI si}", "changed", (json_int_t)changed, "enabled",
					enabled),
			      output_format());
	else
		printf("%s %lld function%s; %u enabled in all\n", change, (long long)changed,
		       plural(changed), enabled);
	return STATUS_DONE;
}

static int run_enable(int argc, char **argv)
{
	struct selection selection = {};
	uint32_t before, after;
	bool done;
	int option;

	while ((option = next_option(argc, argv)) != -1)
		selecting_option(&selection, option);
	selecting_operands(&selection, argc, argv);
	if (!selection.nr_patterns)
		die_usage("enable needs a selection, such as vfs_read or 'ext4_*'");
	before = count_enabled();
	done = enabled_add(&selection);
	after = count_enabled();
	selection_free(&selection);
	return done ? sum_up("Enabled", (int64_t)after - before, after) : STATUS_FAILED;
}

static int run_disable(int argc, char **argv)
{
	struct selection selection = {};
	uint32_t before, after;
	bool all = false, done;
	int option;

	while ((option = next_option(argc, argv)) != -1)
		all |= !selecting_option(&selection, option);
	selecting_operands(&selection, argc, argv);
	if (!all && !selection.nr_patterns)
		die_usage("disable needs a selection, or --all");
	if (all && selection.nr_patterns)
		selection_add(&selection, "*");
	before = count_enabled();
	done = enabled_remove(&selection);
	after = count_enabled();
	selection_free(&selection);
	return done ? sum_up("Disabled", (int64_t)before - after, after) : STATUS_FAILED;
}

static const struct option_row enable_options[] = {
	INCLUDE(selecting_options),
	INCLUDE_HIDDEN(functions_option),
	INCLUDE(wait_option),
	{ "share", OPTION_VERB, NULL,
	  "let other tracers attach to the same functions (the default)" },
	FORMAT_OPTIONS("print how many changed, and how many are enabled"),
	INCLUDE(selection_terms),
	{},
};

VERB(enable, .group = VERB_PREPARE, .summary = "Patch functions, for the recordings that follow",
     .usage = "[OPTIONS] SELECTION",
     .description = "Patches these functions. They stay enabled after the command ends, and "
		    "'record', 'start' and 'top' take them unless given -f. It needs the "
		    "module.",
     .options = enable_options, .operands = "SELECTION", .run = run_enable);

static const struct option_row disable_options[] = {
	{ "all", 'a', NULL, "all of them, and wait for no module" },
	INCLUDE(selecting_options),
	INCLUDE_HIDDEN(functions_option),
	FORMAT_OPTIONS("print how many changed, and how many are enabled"),
	INCLUDE(selection_terms),
	{},
};

VERB(disable, .group = VERB_PREPARE, .summary = "Restore enabled functions",
     .usage = "[OPTIONS] SELECTION | --all",
     .description = "Restores these functions, but for a recording that has selected them "
		    "itself.",
     .options = disable_options, .operands = "SELECTION", .run = run_disable);
