// SPDX-License-Identifier: GPL-2.0
#include <pwd.h>
#include <string.h>
#include <time.h>

#include "arch/arch.h"
#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "base/text.h"
#include "cmd/parser.h"
#include "engine/kmod/control.h"

#define MOST_NAMED 20

static struct formatted format_date(uint64_t realtime)
{
	time_t seconds = (time_t)(realtime / NSEC_PER_SEC);
	struct formatted date;
	struct tm fields;

	strftime(date.text, sizeof(date.text), "%FT%T%z", localtime_r(&seconds, &fields));
	return date;
}

static void add_owner(struct table *table, const struct owner *owner)
{
	static const char *const states[] = { "starting", "running", "stopped" };
	uint32_t state = owner->paused ? XTRACE_STATE_STOPPED : owner->state;
	const struct passwd *user = getpwuid(owner->uid);

	table_add_number(table, owner->id);
	table_add_text(table, owner->flags & XTRACE_RECORD_FLIGHT ? "flight" : "stream");
	table_add_text(table, state < ARRAY_SIZE(states) ? states[state] : NULL);
	table_add_number(table, owner->persistent);
	if (owner->pid)
		table_add_number(table, owner->pid);
	else
		table_add_null(table);
	table_add_text(table, owner->name);
	table_add_number(table, owner->uid);
	table_add_text(table, user ? user->pw_name : NULL);
	table_add_text(table, arch_clock_name(arch_running(), owner->clock));
	table_add_number(table, owner->functions);
	table_add_number(table, owner->dropped);
	table_add_number(table, (int64_t)owner->buffer_size);
	table_add_number(table, (int64_t)owner->lost);
	table_add_number(table, owner->target_gone);
	table_add_number(table, owner->triggers);
	table_add_text(table, owner->fired_at ? owner->fired_by : NULL);
	table_add_text(table, owner->fired_at ? format_date(owner->fired_at).text : NULL);
}

static struct table *tabulate(const struct module_status *status)
{
	static const struct column columns[] = {
		{ "id", "ID", COLUMN_NUMBER },		 { "mode", "MODE", COLUMN_TEXT },
		{ "state", "STATE", COLUMN_TEXT },	 { "persistent", NULL, COLUMN_BOOLEAN },
		{ "pid", "PID", COLUMN_NUMBER },	 { "owner", "OWNER", COLUMN_TEXT },
		{ "uid", "UID", COLUMN_NUMBER },	 { "user", "USER", COLUMN_TEXT },
		{ "clock", "CLOCK", COLUMN_TEXT },	 { "functions", "FUNCTIONS", COLUMN_COUNT },
		{ "dropped", "DROPPED", COLUMN_COUNT },	 { "buffer_size", "BUFFER", COLUMN_SIZE },
		{ "lost_events", "LOST", COLUMN_COUNT }, { "target_gone", NULL, COLUMN_BOOLEAN },
		{ "triggers", NULL, COLUMN_COUNT },	 { "fired_by", NULL, COLUMN_TEXT },
		{ "fired_at", NULL, COLUMN_TEXT },
	};
	struct table *table = table_new(columns, ARRAY_SIZE(columns));

	for (size_t i = 0; i < status->nr_owners; i++)
		add_owner(table, &status->owners[i]);
	return table;
}

static void print_json(const struct module_status *status, const struct selection *rules,
		       const struct table *recordings)
{
	json_t *waiting = json_array();

	for (size_t i = 0; i < rules->nr_patterns; i++)
		json_array_append_new(waiting,
				      json_pack("{so so sb}", "module",
						json_text(rules->patterns[i].module), "pattern",
						json_text(rules->patterns[i].glob), "exclude",
						rules->patterns[i].role == PATTERN_EXCLUDE));
	json_print(json_pack("{ss si si si si so so}", "release", status->release, "enabled",
			     status->enabled, "patched_sites", status->patched_sites, "hooked",
			     status->hooked, "stuck", status->stuck, "rules", waiting, "recordings",
			     table_json(recordings)));
}

static void print_if_enabled(void *context, const struct choice *function)
{
	const struct symbol *symbol = function->symbol;

	(void)context;
	if (!(symbol->flags & XTRACE_FUNCTION_ENABLED) || symbol->flags & XTRACE_FUNCTION_GONE)
		return;
	fputs("  ", stdout);
	if (strcmp(symbol->module, CORE_MODULE) != 0) {
		text_print(stdout, symbol->module);
		putchar(':');
	}
	text_print(stdout, symbol->names[function->alias]);
	putchar('\n');
}

static void print_news(const struct owner *owner)
{
	if (owner->target_gone)
		printf("Recording %u watches nothing: its processes are gone, or its cgroup is until it is made again\n",
		       owner->id);
	if (!owner->fired_at)
		return;
	printf("Recording %u: %u trigger%s fired, %sby ", owner->id, owner->triggers,
	       plural(owner->triggers), owner->triggers > 1 ? "the last " : "");
	text_print(stdout, owner->fired_by);
	printf(" at %s%s\n", format_date(owner->fired_at).text,
	       owner->paused ? "; 'xtracectl snapshot' saves that, and arms it again" : "");
}

static void print_for_people(const struct module_status *status, const struct selection *rules,
			     const struct table *recordings)
{
	printf("%s function%s enabled, %s site%s patched\n", format_count(status->enabled).text,
	       plural(status->enabled), format_count(status->patched_sites).text,
	       plural(status->patched_sites));
	if (status->enabled > MOST_NAMED)
		puts("  'xtracectl list --enabled' names them");
	else if (status->enabled)
		control_functions(0, print_if_enabled, NULL);
	if (status->hooked)
		printf("%s closed by a return hook, which is slower than a patched exit\n",
		       format_count(status->hooked).text);
	if (status->stuck)
		printf("%u cannot be restored until the kprobes on them are removed, or because ftrace has shut down\n",
		       status->stuck);
	for (size_t i = 0; i < rules->nr_patterns; i++) {
		const struct pattern *rule = &rules->patterns[i];
		char *line = xasprintf("When a module loads: %s %s:%s",
				       rule->role == PATTERN_EXCLUDE ? "leave out" : "enable",
				       rule->module, rule->glob);

		text_print(stdout, line);
		putchar('\n');
		free(line);
	}
	puts(status->nr_owners ? "" : "No recordings");
	if (status->nr_owners)
		table_print(recordings, OUTPUT_TEXT);
	for (size_t i = 0; i < status->nr_owners; i++)
		print_news(&status->owners[i]);
}

static int run(int argc, char **argv)
{
	struct module_status status;
	struct selection rules;
	struct table *recordings;

	next_option(argc, argv);
	expect_no_operands(argc, argv);
	control_status(&status);
	control_rules(&rules);
	recordings = tabulate(&status);
	if (output_format() == OUTPUT_JSON)
		print_json(&status, &rules, recordings);
	else if (output_format() == OUTPUT_CSV)
		table_print(recordings, OUTPUT_CSV);
	else
		print_for_people(&status, &rules, recordings);
	table_free(recordings);
	selection_free(&rules);
	return STATUS_DONE;
}

static const struct option_row option_table[] = {
	{ "json", OPTION_JSON, NULL, "all of it, for programs" },
	{ "csv", OPTION_CSV, NULL, "the table of recordings" },
	{},
};

VERB(status, .group = VERB_PREPARE, .summary = "Show what is enabled, and who is recording",
     .usage = "[--json | --csv]",
     .description = "Shows the enabled functions, what waits for modules, and each recording "
		    "with its owner, its losses and the triggers that have fired.",
     .options = option_table, .run = run);
