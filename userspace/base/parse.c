// SPDX-License-Identifier: GPL-2.0
#include "base/parse.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/wide.h"

#define BLANKS " \t\r\n"

struct unit {
	const char *name;
	uint64_t scale;
};

/* Returns the end of the digits, or NULL if they overflow. */
static const char *scan_digits(const char *text, uint64_t *number)
{
	for (*number = 0; isdigit((unsigned char)*text); text++)
		if (__builtin_mul_overflow(*number, 10, number) ||
		    __builtin_add_overflow(*number, *text - '0', number))
			return NULL;
	return text;
}

bool parse_number(const char *text, uint64_t *number)
{
	const char *start = text + strspn(text, BLANKS), *end = scan_digits(start, number);

	return end && end != start && !end[strspn(end, BLANKS)];
}

static const struct unit *find_unit(const struct unit *unit, const char *name, size_t length)
{
	for (; unit->name; unit++)
		if (strlen(unit->name) == length && !strncasecmp(name, unit->name, length))
			return unit;
	return NULL;
}

/*
 * A number and its unit, with the spaces around them. Returns their end, or NULL.
 * In integers, so that "0.3s" is exactly 300,000,000 ns.
 */
static const char *scan_scaled(const char *text, const struct unit *unit, uint64_t *value)
{
	const char *start = text + strspn(text, BLANKS), *end;
	uint64_t whole, fraction = 0, divisor = 1;
	bool has_digits;
	size_t length;

	end = scan_digits(start, &whole);
	if (!end)
		return NULL;
	has_digits = end != start;
	if (*end == '.') {
		for (end++; isdigit((unsigned char)*end); end++) {
			has_digits = true;
			if (divisor > UINT64_MAX / 10)
				continue;
			fraction = fraction * 10 + (*end - '0');
			divisor *= 10;
		}
	}
	end += strspn(end, BLANKS);
	length = strcspn(end, BLANKS "0123456789");
	unit = find_unit(unit, end, length);
	if (!has_digits || !unit)
		return NULL;

	fraction = multiply_divide(fraction, unit->scale, 0, divisor);
	if (__builtin_mul_overflow(whole, unit->scale, value) ||
	    __builtin_add_overflow(*value, fraction, value))
		return NULL;
	return end + length + strspn(end + length, BLANKS);
}

static bool parse_scaled(const char *text, const struct unit *units, uint64_t *value)
{
	const char *end = scan_scaled(text, units, value);

	return end && !*end;
}

/* clang-format off */
#define SIZE_UNITS(letter, scale) \
	{ letter, scale }, { letter "b", scale }, { letter "i", scale }, { letter "ib", scale }
#define TIME_UNITS(word, scale) { word, scale }, { word "s", scale }

static const struct unit size_units[] = {
	{ "", 1 }, { "b", 1 }, SIZE_UNITS("k", 1 << 10), SIZE_UNITS("m", 1 << 20),
	SIZE_UNITS("g", 1 << 30), {},
};

static const struct unit time_units[] = {
	{ "ns", 1 }, TIME_UNITS("nsec", 1),
	{ "us", NSEC_PER_USEC }, { "\u00b5s", NSEC_PER_USEC }, { "\u03bcs", NSEC_PER_USEC },
	TIME_UNITS("usec", NSEC_PER_USEC),
	{ "ms", NSEC_PER_MSEC }, TIME_UNITS("msec", NSEC_PER_MSEC),
	{ "s", NSEC_PER_SEC }, TIME_UNITS("sec", NSEC_PER_SEC), TIME_UNITS("second", NSEC_PER_SEC),
	{ "m", 60 * NSEC_PER_SEC }, TIME_UNITS("min", 60 * NSEC_PER_SEC),
	TIME_UNITS("minute", 60 * NSEC_PER_SEC),
	{ "h", 3600 * NSEC_PER_SEC }, TIME_UNITS("hr", 3600 * NSEC_PER_SEC),
	TIME_UNITS("hour", 3600 * NSEC_PER_SEC),
	{ "d", 86400 * NSEC_PER_SEC }, TIME_UNITS("day", 86400 * NSEC_PER_SEC),
	{},
};
/* clang-format on */

bool parse_size(const char *text, uint64_t *bytes)
{
	return parse_scaled(text, size_units, bytes);
}

/* A capital M could be minutes, milliseconds or microseconds, or a size. */
static bool has_ambiguous_unit(const char *text)
{
	for (const char *m = text; (m = strchr(m, 'M')); m++)
		if (!isalpha((unsigned char)m[1]))
			return true;
	return false;
}

bool parse_duration(const char *text, uint64_t *nanoseconds)
{
	uint64_t part;

	if (parse_number(text, nanoseconds))
		return *nanoseconds == 0;
	if (has_ambiguous_unit(text))
		return false;
	*nanoseconds = 0;
	do {
		text = scan_scaled(text, time_units, &part);
		if (!text || __builtin_add_overflow(*nanoseconds, part, nanoseconds))
			return false;
	} while (*text);
	return true;
}

bool parse_percent(const char *text, uint64_t *parts)
{
	static const struct unit units[] = {
		{ "%", PARTS_PER_WHOLE / 100 },
		{ "", PARTS_PER_WHOLE / 100 },
		{},
	};

	return parse_scaled(text, units, parts) && *parts <= PARTS_PER_WHOLE;
}

/* Returns the end of the number, or NULL if there is none. */
static const char *scan_cpu(const char *text, uint64_t *cpu)
{
	const char *end = scan_digits(text, cpu);

	return end != text && *cpu < MAX_CPUS ? end : NULL;
}

bool parse_cpus(const char *text, struct cpu_list *cpus)
{
	do {
		uint64_t first, last;

		text = scan_cpu(text + strspn(text, BLANKS), &first);
		last = first;
		if (text && *text == '-')
			text = scan_cpu(text + 1, &last);
		if (!text || last < first)
			return false;
		for (; first <= last; first++)
			cpus->bits[first / 64] |= 1ULL << first % 64;
		if (last > cpus->highest)
			cpus->highest = last;
		cpus->size = (cpus->highest / 64 + 1) * sizeof(*cpus->bits);
		text += strspn(text, BLANKS);
	} while (*text++ == ',');
	return !text[-1];
}

uint64_t option_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
	uint64_t number;

	if (!parse_number(text, &number) || number < least || number > most)
		die_usage("%s takes a number from %" PRIu64 " to %" PRIu64 ", not '%s'", option,
			  least, most, text);
	return number;
}

uint64_t option_size(const char *option, const char *text)
{
	uint64_t bytes;

	if (!parse_size(text, &bytes))
		die_usage("%s takes a size such as 512K or 64M, not '%s'", option, text);
	return bytes;
}

uint64_t option_duration(const char *option, const char *text)
{
	uint64_t nanoseconds;

	if (parse_duration(text, &nanoseconds))
		return nanoseconds;
	if (has_ambiguous_unit(text))
		die_usage("%s: the M of '%s' is ambiguous; write ms, us or min", option, text);
	die_usage("%s takes a time with its unit, such as 200ms or 5s, not '%s'", option, text);
}

uint64_t option_seconds(const char *option, const char *text)
{
	static const struct unit bare[] = { { "", NSEC_PER_SEC }, {} };
	uint64_t nanoseconds;

	return parse_scaled(text, bare, &nanoseconds) ? nanoseconds : option_duration(option, text);
}

void option_pids(const char *text, uint32_t least, uint32_t most, uint32_t **pids, size_t *count)
{
	char *list = xstrdup(text), *rest = list, *word;
	size_t before = *count;

	while ((word = strsep(&rest, "," BLANKS)))
		if (*word)
			*ARRAY_APPEND(*pids, *count) = option_number("-p", word, least, most);
	free(list);
	if (*count == before)
		die_usage(
			"-p is given no process id; if it came from pidof, nothing of that name runs");
}

uint64_t option_percent(const char *option, const char *text)
{
	uint64_t parts;

	if (!parse_percent(text, &parts) || !parts)
		die_usage("%s takes a percentage above 0 and up to 100, such as 2%%, not '%s'",
			  option, text);
	return parts;
}
