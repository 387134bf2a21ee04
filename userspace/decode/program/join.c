// SPDX-License-Identifier: GPL-2.0
#include "decode/program/join.h"

#include <string.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "base/format.h"
#include "base/memory.h"
#include "base/parse.h"
#include "decode/program/place.h"
#include "decode/program/splice.h"

#define ONE_RUN "make both in one run, with 'xtracectl record -f FUNCTIONS -- PROGRAM'"
#define DAY_NS (NSEC_PER_SEC * 24ULL * 3600)
/* As the time of day, this is in 2001. A counter takes years to get there. */
#define LONG_AGO_NS 1000000000000000000ULL

struct program_function {
	uint64_t key; /* the first log of its binary, and its place there */
	uint32_t number;
	const struct recorded_function *function;
	const char *instr_map;
	UT_hash_handle hh;
};

static bool overlaps(const struct recording *log, const struct recording *recording)
{
	return log->info.start_time <= recording->stop_time &&
	       log->stop_time >= recording->info.start_time;
}

/* A log's header does not say so: it only gives the rate of 1 GHz, which a counter may have too. */
static bool is_by_time_of_day(const struct recording *log, const struct recording *recording)
{
	uint64_t start = log->info.start_time, today = recording->info.start_realtime;

	return log->info.clock_hz == NSEC_PER_SEC && !overlaps(log, recording) &&
	       (start >= LONG_AGO_NS || (today && MAX(start, today) - MIN(start, today) < DAY_NS));
}

static bool has_clock(const struct recording *recording, const char *name)
{
	return recording->info.clock && name && !strcmp(recording->info.clock, name);
}

static bool check_recording(const struct joining *joining)
{
	const struct recording *recording = joining->kernel->recording;
	const struct arch *arch = arch_named(recording->info.arch.name) ?: arch_default();
	/* XRay reads the counter only with the instruction that this clock is named for. */
	const char *own_clock = arch->clocks[XTRACE_CLOCK_TSCP];

	if (!joining->kernel->nr_strands)
		complain("%s holds no records, so no log can be read with it", joining->name);
	else if (!own_clock)
		complain(
			"%s is of %s, where XRay logs by another clock, the time of day; read it and the log separately",
			joining->name, arch->title);
	else if (!has_clock(recording, arch->clocks[XTRACE_CLOCK_COUNTER]) &&
		 !has_clock(recording, own_clock))
		complain(
			"%s is by the %s clock, and XRay logs by the %s; record with '--engine kmod --clock counter'",
			joining->name, recording->info.clock ?: "unknown", arch->counter);
	else if (recording->clock_replaced)
		complain(
			"%s changed its clock when the %s was found unstable or reset, and XRay's logs do not; read them separately",
			joining->name, arch->counter);
	else
		return true;
	return false;
}

static struct formatted format_ticks(const struct recording *recording, uint64_t ticks)
{
	return format_duration((int64_t)MIN(
		recording_time(recording, recording->info.start_time + ticks), INT64_MAX));
}

/* The rate in a log's header is the CPU's highest, and need not be its counter's. So it is ignored. */
static bool check_times(const struct joining *joining, const struct program_log *log)
{
	const struct recording *recording = joining->kernel->recording;
	const struct recording *logged = log->source->recording;
	uint64_t start = recording->info.start_time;
	bool earlier = logged->stop_time < start;

	if (!log->source->nr_strands)
		complain(
			"%s holds no records; was the program run with XRAY_OPTIONS=patch_premain=true?",
			log->name);
	else if (is_by_time_of_day(logged, recording))
		complain(
			"%s is by another clock than %s: the time of day, which XRay takes where it finds no rate for the counter, as in most virtual machines; put a number in /sys/devices/system/cpu/cpu0/tsc_freq_khz for the program, as docs/xray.md shows",
			log->name, joining->name);
	else if (!overlaps(logged, recording))
		complain(
			"%s is of another run or boot than %s, or of a time that it lacks: it %s %s %s; " ONE_RUN,
			log->name, joining->name, earlier ? "ends" : "begins",
			format_ticks(recording,
				     earlier ? start - logged->stop_time :
					       logged->info.start_time - recording->stop_time)
				.text,
			earlier ? "before that begins" : "after that ends");
	else
		return true;
	return false;
}

static bool check_placing(const struct joining *joining, const struct program_log *log)
{
	const struct conflict *conflict = &log->conflict;

	if (conflict->state)
		complain(
			"%s is of another run than %s: its thread %u logs at %s s, when the recording has that thread %s; " ONE_RUN,
			log->name, joining->name, conflict->tid,
			format_seconds(recording_time(joining->kernel->recording, conflict->clock))
				.text,
			conflict->state);
	else if (!log->is_seen)
		complain(
			"%s has no thread that %s has, so it is of another run or pid namespace; " ONE_RUN
			", inside the program's namespace",
			log->name, joining->name);
	else if (!log->is_placed)
		complain(
			"%s has no call from a time when %s watched its thread, so it may be of another run; " ONE_RUN,
			log->name, joining->name);
	else
		return true;
	return false;
}

static size_t first_of_binary(const struct program_log *logs, size_t index)
{
	for (size_t i = 0; logs[index].instr_map && i < index; i++)
		if (logs[i].instr_map && !strcmp(logs[i].instr_map, logs[index].instr_map))
			return i;
	return index;
}

static void number_functions(struct program_function **functions, struct program_log *logs,
			     size_t index)
{
	struct program_log *log = &logs[index];
	const struct recording *logged = log->source->recording;
	uint64_t binary = first_of_binary(logs, index);

	log->numbers = xcalloc(logged->nr_ids, sizeof(*log->numbers));
	for (uint32_t id = 0; id < logged->nr_ids; id++) {
		struct program_function wanted = { .number = HASH_COUNT(*functions),
						   .function = logged->functions[id],
						   .instr_map = log->instr_map };
		struct program_function *function;

		if (!wanted.function)
			continue;
		wanted.key = binary << 32 | wanted.function->offset;
		HASH_FIND(hh, *functions, &wanted.key, sizeof(wanted.key), function);
		if (!function) {
			function = xmemdup(&wanted, sizeof(wanted));
			HASH_ADD(hh, *functions, key, sizeof(function->key), function);
		}
		log->numbers[id] = function->number;
	}
}

/* A program stands where a kernel's function has its module. */
static bool add_functions(const struct joining *joining, const struct program_function *functions,
			  uint32_t first_id)
{
	if (HASH_COUNT(functions) > XTRACE_MAX_FUNCTIONS - first_id) {
		complain("%s and its logs have more than %u functions together", joining->name,
			 XTRACE_MAX_FUNCTIONS - 1);
		return false;
	}
	for (; functions; functions = functions->hh.next) {
		struct recorded_function function = *functions->function;

		function.id = first_id + functions->number;
		function.module = functions->instr_map ? basename(functions->instr_map) : "program";
		function.of_program = true;
		recording_add_function(joining->kernel->recording, &function);
	}
	return true;
}

static void tell_of_gaps(struct source *source, const struct program_log *log)
{
	if (log->nr_left_out)
		note("%s call%s of %s ran while the recording did not watch their thread, and are left out",
		     format_count((int64_t)log->nr_left_out).text, plural(log->nr_left_out),
		     log->name);
	if (log->source->damage[0])
		source_damaged(source, "read with a damaged log, %s: %s", basename(log->name),
			       log->source->damage);
}

static bool check_logs(const struct joining *joining,
		       bool (*check)(const struct joining *joining, const struct program_log *log))
{
	for (size_t i = 0; i < joining->nr_logs; i++)
		if (!check(joining, &joining->logs[i]))
			return false;
	return true;
}

struct source *join_logs(struct joining *joining)
{
	struct program_function *functions = NULL;
	struct source *source;
	struct placed placed;
	bool joined;

	if (!check_recording(joining) || !check_logs(joining, check_times))
		return NULL;
	for (size_t i = 0; i < joining->nr_logs; i++)
		number_functions(&functions, joining->logs, i);
	joined = place_logs(&placed, joining->kernel, joining->logs, joining->nr_logs) &&
		 check_logs(joining, check_placing) &&
		 add_functions(joining, functions, placed.first_id);
	HASH_FREE_ALL(functions);
	if (!joined) {
		placed_free(&placed);
		return NULL;
	}

	source = splice_open(joining->kernel, &placed);
	joining->kernel = NULL;
	for (size_t i = 0; i < joining->nr_logs; i++)
		tell_of_gaps(source, &joining->logs[i]);
	return source;
}

void joining_free(struct joining *joining)
{
	for (size_t i = 0; i < joining->nr_logs; i++) {
		joining->logs[i].source->ops->close(joining->logs[i].source);
		free(joining->logs[i].numbers);
	}
	free(joining->logs);
	if (joining->kernel)
		joining->kernel->ops->close(joining->kernel);
}
