// SPDX-License-Identifier: GPL-2.0
#include "cmd/recording.h"

#include <string.h>
#include <unistd.h>

#include "base/errors.h"
#include "base/memory.h"
#include "symbols/capture.h"

#define MAX_TRIGGER_COUNT 1000000

static void add_pids(struct record_options *options, char *list)
{
	while (list) {
		*ARRAY_APPEND(options->pids, options->nr_pids) =
			option_number("-p", strsep(&list, ","), 1, INT32_MAX);
		if (options->nr_pids > XTRACE_MAX_PIDS)
			die_usage("-p takes %d processes at most; use -G", XTRACE_MAX_PIDS);
	}
}

static void add_cpus(struct cpu_list *cpus, const char *list)
{
	long count = sysconf(_SC_NPROCESSORS_CONF);

	if (!parse_cpus(list, cpus))
		die_usage("-C takes CPUs such as 0-3,8, not '%s'", list);
	if (cpus->highest >= count)
		die("there is no CPU %u: this machine's are 0 to %ld", cpus->highest, count - 1);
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
	for (enum xtrace_clock clock = XTRACE_CLOCK_TSC; clock_name(clock); clock++)
		if (!strcmp(name, clock_name(clock)))
			return clock;
	die_usage("--clock takes tsc, tscp or mono, not '%s'", name);
}

static uint64_t find_errno(const char *name)
{
	uint64_t number;

	name += *name == '-';
	if (parse_number(name, &number) && number && number <= MAX_ERRNO)
		return number;
	for (int error = 1; error <= MAX_ERRNO; error++)
		if (errno_name(error) && !strcasecmp(name, errno_name(error)))
			return error;
	die_usage("--trigger: '%s' is not an errno, such as EINVAL or 22", name);
}

static void add_trigger(struct record_options *options, const char *text)
{
	struct trigger_option *trigger = ARRAY_APPEND(options->triggers, options->nr_triggers);
	const char *sign = strpbrk(text, ">="), *value;
	char *name;

	if (!sign || sign == text)
		die_usage("--trigger takes 'NAME>TIME', in quotes, or NAME=ERRNO, not '%s'", text);
	name = xstrndup(text, sign - text);
	selection_add(&trigger->functions, name);
	free(name);
	value = sign + 1 + strspn(sign + 1, " ");
	trigger->on_errno = *sign == '=';
	trigger->value = trigger->on_errno ? find_errno(value) :
					     option_duration("--trigger", value);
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
		options->duration = option_duration("--duration", optarg);
		if (!options->duration || options->duration > INT64_MAX)
			die_usage("--duration cannot be %s", optarg);
		break;
	case OPTION_CLOCK:
		options->clock = find_clock(optarg);
		break;
	case OPTION_ARGS:
		options->flags |= XTRACE_RECORD_ARGS;
		options->arguments = optarg ? option_number("--args", optarg, 0, XTRACE_MAX_WORDS) :
					      ALL_ARGUMENTS;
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
}

void recording_options_free(struct record_options *options)
{
	for (size_t i = 0; i < options->nr_triggers; i++)
		selection_free(&options->triggers[i].functions);
	selection_free(&options->selection);
	selection_free(&options->under);
	free(options->triggers);
	free(options->pids);
}
