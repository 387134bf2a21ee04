/* SPDX-License-Identifier: GPL-2.0 */
/* The options that record, start and top share. */
#ifndef XTRACE_CMD_RECORDING_H
#define XTRACE_CMD_RECORDING_H

#include "cmd/selecting.h"
#include "record/options.h"

enum {
	OPTION_DURATION = OPTION_AFTER_SELECTING,
	OPTION_CLOCK,
	OPTION_ARGS,
	OPTION_UNDER,
	OPTION_TRIGGER,
	OPTION_COUNT,
	OPTION_MAX_OVERHEAD,
	OPTION_SHARE,
	OPTION_ENGINE,
	OPTION_DUMP_ON_OOPS,
};

/* clang-format off */
#define RECORDING_OPTIONS \
	SELECTING_OPTIONS, \
	WAIT_OPTION, \
	{ "pid", required_argument, NULL, 'p' }, \
	{ "cgroup", required_argument, NULL, 'G' }, \
	{ "cpu", required_argument, NULL, 'C' }, \
	{ "all", no_argument, NULL, 'a' }, \
	{ "output", required_argument, NULL, 'o' }, \
	{ "buffer-size", required_argument, NULL, 'm' }, \
	{ "duration", required_argument, NULL, OPTION_DURATION }, \
	{ "clock", required_argument, NULL, OPTION_CLOCK }, \
	{ "args", optional_argument, NULL, OPTION_ARGS }, \
	{ "under", required_argument, NULL, OPTION_UNDER }, \
	{ "trigger", required_argument, NULL, OPTION_TRIGGER }, \
	{ "count", required_argument, NULL, OPTION_COUNT }, \
	{ "max-overhead", required_argument, NULL, OPTION_MAX_OVERHEAD }, \
	{ "share", no_argument, NULL, OPTION_SHARE }, \
	{ "engine", required_argument, NULL, OPTION_ENGINE }, \
	{ "dump-on-oops", no_argument, NULL, OPTION_DUMP_ON_OOPS }, \
	JSON_OPTION, \
	CSV_OPTION

#define RECORDING_HELP \
	"Which functions (by default, those that are enabled):\n" \
	"  -f, --functions SELECTION\n" \
	"                          these instead: names, globs, MODULE:GLOB ('list --help')\n" \
	SELECTING_HELP WAIT_HELP \
	"\nWhose calls (by default, all but xtracectl's own):\n" \
	"  -- COMMAND              its, its threads' and its children's; beside -p, -G or -a\n" \
	"                          it only says for how long\n" \
	"  -p, --pid PID,...       these processes', their threads' and their children's\n" \
	"  -G, --cgroup CGROUP     those of the tasks in this cgroup and below it\n" \
	"  -C, --cpu CPUS          only on these CPUs, such as 0-3,8\n" \
	"  -a, --all               everyone's\n" \
	"      --under NAME        only while the task is inside this function\n" \
	"\nHow:\n" \
	"  -m, --buffer-size SIZE  for each CPU, such as 64M; the default suits the selection\n" \
	"      --clock CLOCK       tsc, tscp (waits for earlier instructions) or mono\n" \
	"      --max-overhead PERCENT\n" \
	"                          drop the hottest, shortest functions until tracing costs no more\n" \
	"      --share             let other tracers attach to the same functions (the default)\n"

#define SAVING_HELP \
	"      --args[=N]          the first N arguments (default all), and the result\n" \
	"      --trigger 'NAME>TIME', --trigger NAME=ERRNO\n" \
	"                          keep only the moments up to such a call, and stop there\n" \
	"      --count N           stop after N triggers instead of the first\n"

#define RUNNING_HELP \
	"      --duration TIME     stop after this long, such as 5s or 200ms\n" \
	"      --engine ENGINE     kmod or bpf; by default the module if it is loaded\n"
/* clang-format on */

/* Deals with any of them but -o. */
void recording_option(struct record_options *options, int option);
/* Takes the command from the operands, and sees that the options agree. */
void recording_operands(struct record_options *options, int argc, char **argv);
void recording_options_free(struct record_options *options);

#endif
