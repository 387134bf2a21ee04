// SPDX-License-Identifier: GPL-2.0
#include "cmd/recording.h"

#include <string.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/errors.h"
#include "base/memory.h"
#include "engine/machine.h"
#include "symbols/capture.h"

#define MAX_TRIGGER_COUNT 1000000

const struct option_row recording_options[] = {
	HEADING("Which functions (by default, those that are enabled)"),
	INCLUDE(functions_option),
	INCLUDE(selecting_options),
	INCLUDE(wait_option),
	HEADING("Whose calls (by default, all but xtracectl's own)"),
	TERM("-- COMMAND",
	     "its, its threads' and its children's; beside -p, -G or -a it only says for how long"),
	{ "pid", 'p', "PID,...", "these processes', their threads' and their children's",
	  .repeats = true },
	{ "cgroup", 'G', "CGROUP", "those of the tasks in this cgroup and below it",
	  .repeats = true },
	{ "cpu", 'C', "CPUS", "only on these CPUs, such as 0-3,8", .repeats = true },
	{ "all", 'a', NULL, "everyone's" },
	{ "under", OPTION_UNDER, "NAME", "only while the task is inside this function",
	  .repeats = true },
	HEADING("What else (each selects its function)"),
	{ "where", OPTION_WHERE, "CLAUSE", "only such calls: 'vfs_write: count >= 64K'",
	  .repeats = true },
	{ "value", OPTION_VALUE, "EXPRESSIONS",
	  "log this at each entry: 'vfs_read: ino = file->f_inode->i_ino'", .repeats = true },
	{ "stack", OPTION_STACK, "NAME", "log this function's callers", .repeats = true },
	{ "event", 'e', "TRACEPOINT", "log these, with their arguments: 'sched:sched_process_*'",
	  .repeats = true },
	HEADING("How"),
	{ "buffer-size", 'm', "SIZE",
	  "for each CPU, such as 64M; the default suits the selection" },
	{ "clock", OPTION_CLOCK, "CLOCK", ARCH_CLOCK_HELP, ARCH_CLOCK_CHOICES },
	{ "max-overhead", OPTION_MAX_OVERHEAD, "PERCENT",
	  "drop the hottest, shortest functions until tracing costs no more" },
	{ "share", OPTION_SHARE, NULL,
	  "let other tracers attach to the same functions (the default)" },
	{},
};

const struct option_row saving_options[] = {
	{ "args", OPTION_ARGS, "[=N]", "the first N arguments (default all), and the result" },
	{ "trigger", OPTION_TRIGGER, "CONDITION",
	  "'NAME>TIME' or NAME=ERRNO: keep only the moments up to such a call, and stop there",
	  .repeats = true },
	{ "count", OPTION_COUNT, "N", "stop after N triggers instead of the first" },
	{ "no-other-tasks", OPTION_NO_OTHER_TASKS, NULL,
	  "leave out how unwatched tasks are scheduled, which explain follows a wait through" },
	{},
};

const struct option_row running_options[] = {
	{ "duration", OPTION_DURATION, "TIME", "stop after this long, such as 5s or 200ms" },
	{ "engine", OPTION_ENGINE, "ENGINE", "kmod or bpf; by default the module if it is loaded",
	  "kmod bpf" },
	{},
};

const struct option_row output_option[] = {
	{ "output", 'o', "FILE", "default xtrace.data; a file of that name is kept as .old" },
	{},
};

const struct option_row oops_option[] = {
	{ "dump-on-oops", OPTION_DUMP_ON_OOPS, NULL,
	  "print each CPU's last calls on the console after an oops or panic" },
	{},
};

static void add_pids(struct record_options *options, const char *list)
{
	option_pids(list, 1, INT32_MAX, &options->pids, &options->nr_pids);
	if (options->nr_pids > XTRACE_MAX_PIDS)
		die_usage("-p takes %d processes at most; use -G", XTRACE_MAX_PIDS);
}

static void add_cpus(struct cpu_list *cpus, const char *list)
{
	long count = sysconf(_SC_NPROCESSORS_CONF);

	if (!parse_cpus(list, cpus))
		die_usage("-C takes CPUs such as 0-3,8, not '%s'", list);
	if ((int64_t)cpus->highest >= count)
		die("there is no CPU %u: this machine's are 0 to %ld", cpus->highest, count - 1);
}

/* One that is offline gets a buffer if it comes online. */
static void check_online(const struct cpu_list *cpus)
{
	struct cpu_list online = {};
	bool any = false;
	int offline = -1;

	if (!cpus->size || !machine_online_cpus(&online))
		return;
	for (int cpu = (int)cpus->highest; cpu >= 0; cpu--) {
		if (cpu_list_has(cpus, cpu) && cpu_list_has(&online, cpu))
			any = true;
		else if (cpu_list_has(cpus, cpu))
			offline = cpu;
	}
	if (!any)
		die("CPU %d is offline, and -C names none that is online", offline);
	if (offline >= 0)
		warning("CPU %d is offline", offline);
}

static uint64_t buffer_size(const char *text)
{
	uint64_t size = option_size("-m", text);

	if (size < XTRACE_MIN_BUFFER || size > XTRACE_MAX_BUFFER)
		die_usage("-m takes %lluK to %lluG, not %s", XTRACE_MIN_BUFFER >> 10,
			  XTRACE_MAX_BUFFER >> 30, text);
	return size;
}

static enum xtrace_clock find_clock(const char *name)
{
	if (!strcasecmp(name, "counter"))
		return XTRACE_CLOCK_COUNTER;
	for (enum xtrace_clock clock = XTRACE_CLOCK_COUNTER; clock <= XTRACE_CLOCK_MONO; clock++) {
		const char *own = arch_clock_name(arch_running(), clock);

		if (own && !strcasecmp(name, own))
			return clock;
	}
	die_usage("--clock takes " ARCH_CLOCK_NAMES ", not '%s'", name);
}

static uint64_t find_errno(const char *name)
{
	uint64_t number;

	name += *name == '-';
	if (!parse_number(name, &number))
		number = errno_number(name);
	if (!number || number > MAX_ERRNO)
		die_usage("--trigger: '%s' is not an errno, such as EINVAL or 22", name);
	return number;
}

static void append_trigger(struct record_options *options, const char *name, bool on_errno,
			   uint64_t value)
{
	struct trigger_option *trigger = ARRAY_APPEND(options->triggers, options->nr_triggers);

	selection_add(&trigger->functions, name);
	trigger->on_errno = on_errno;
	trigger->value = value;
}

static void add_trigger(struct record_options *options, const char *text)
{
	const char *sign = text + strcspn(text, "<>=");
	size_t before = options->nr_triggers;
	char *name, *list, *rest, *word;
	uint64_t time;

	if (!*sign || sign == text)
		die_usage("--trigger takes 'NAME>TIME', in quotes, or NAME=ERRNO, not '%s'", text);
	if (*sign == '<' || sign[-1] == '!')
		die_usage("--trigger has no < and no !=; write 'NAME>TIME', or NAME=ERRNO,ERRNO");
	name = xstrndup(text, sign - text);
	rest = list = xstrdup(sign + 1 + (sign[1] == '='));

	if (*sign == '>') {
		time = option_duration("--trigger", list);
		append_trigger(options, name, false, time - (sign[1] == '=' && time));
	} else {
		while ((word = strsep(&rest, ",| ")))
			if (*word)
				append_trigger(options, name, true, find_errno(word));
	}
	if (options->nr_triggers == before)
		die_usage("--trigger '%s' names no errno", text);
	free(list);
	free(name);
}

static struct query *query_of(struct record_options *options)
{
	return options->query = options->query ?: xcalloc(1, sizeof(*options->query));
}

void recording_want_arguments(struct record_options *options, unsigned int count)
{
	options->flags |= XTRACE_RECORD_ARGS;
	query_of(options)->arguments = options->arguments = count;
}

void recording_option(struct record_options *options, int option)
{
	options->source |= option == OPTION_DEBUG_SOURCE;
	switch (option) {
	case 'p':
		add_pids(options, optarg);
		break;
	case 'G':
		if (options->cgroup || !*optarg)
			die_usage("-G takes one cgroup; name a parent to have several");
		options->cgroup = optarg;
		break;
	case 'C':
		add_cpus(&options->cpus, optarg);
		break;
	case 'a':
		options->all = true;
		break;
	case 'm':
		options->buffer_size = buffer_size(optarg);
		break;
	case OPTION_DURATION:
		options->duration = option_seconds("--duration", optarg);
		if (!options->duration || options->duration > INT64_MAX)
			die_usage("--duration cannot be %s", optarg);
		break;
	case OPTION_CLOCK:
		options->clock = find_clock(optarg);
		break;
	case OPTION_ARGS:
		recording_want_arguments(options, optarg ? option_number("--args", optarg, 0,
									 XTRACE_MAX_WORDS) :
							   ALL_ARGUMENTS);
		break;
	case OPTION_VALUE:
		query_add(query_of(options), "--value", optarg);
		break;
	case OPTION_WHERE:
		query_add(query_of(options), "--where", optarg);
		break;
	case OPTION_STACK:
		query_add(query_of(options), "--stack", optarg);
		break;
	case 'e':
		query_add(query_of(options), "-e", optarg);
		break;
	case OPTION_UNDER:
		selection_add(&options->under, optarg);
		break;
	case OPTION_TRIGGER:
		add_trigger(options, optarg);
		break;
	case OPTION_COUNT:
		options->max_triggers = option_number("--count", optarg, 1, MAX_TRIGGER_COUNT);
		break;
	case OPTION_MAX_OVERHEAD:
		options->max_overhead = option_percent("--max-overhead", optarg);
		break;
	case OPTION_NO_OTHER_TASKS:
		options->flags &= ~XTRACE_RECORD_SCHEDULER;
		break;
	case OPTION_SHARE:
		break;
	case OPTION_ENGINE:
		options->engine = optarg;
		break;
	case OPTION_DUMP_ON_OOPS:
		options->flags |= XTRACE_RECORD_OOPS;
		break;
	default:
		selecting_option(&options->selection, option);
	}
}

void recording_operands(struct record_options *options, int argc, char **argv)
{
	/* "-f a b -- ls" must not run a program called b. */
	if (optind < argc && strcmp(argv[optind - 1], "--") != 0)
		for (int i = optind; i < argc; i++)
			if (!strcmp(argv[i], "--"))
				die_usage(
					"'%s' is neither an option nor after --; -f takes one word, with commas in it",
					argv[optind]);
	options->command = optind < argc ? argv + optind : NULL;
	if (options->max_triggers && !options->nr_triggers)
		die_usage("--count counts triggers, and there is no --trigger");
	if (options->all && options->nr_pids)
		die_usage("-a and -p exclude each other");
	check_online(&options->cpus);
}

void recording_options_free(struct record_options *options)
{
	for (size_t i = 0; i < options->nr_triggers; i++)
		selection_free(&options->triggers[i].functions);
	selection_free(&options->selection);
	selection_free(&options->under);
	if (options->query)
		query_free(options->query);
	free(options->query);
	free(options->triggers);
	free(options->pids);
}
