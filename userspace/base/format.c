// SPDX-License-Identifier: GPL-2.0
#include "base/format.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

#include "base/digits.h"

/* The bounds are where rounding would add a digit. */
static struct formatted format_scaled(double value, double step, const char (*unit)[4])
{
	struct formatted result;
	char *out = result.text;
	int decimals = 0;

	while (fabs(value) >= step - 0.5 && *unit[1]) {
		value /= step;
		unit++;
		decimals = fabs(value) < 9.995 ? 2 : fabs(value) < 99.95;
	}
	if (value < 0)
		*out++ = '-';
	out = digits_rounded(out, fabs(value), decimals);
	*out++ = ' ';
	memcpy(out, *unit, sizeof(*unit));
	return result;
}

/* What format_scaled() gives for most calls, in integers. It leaves ties to that. */
static inline bool format_short(char *out, uint32_t ns)
{
	uint32_t step = ns < 9995 ? 10 : ns < 99950 ? 100 : 1000, rounded = ns + step / 2;
	char digits[3];

	if (ns < 1000) {
		memcpy(digits_of(out, ns), " ns", sizeof(" ns"));
		return true;
	}
	if (rounded % step == 0)
		return false;
	digits_fixed(digits, rounded / step, sizeof(digits));
	*out++ = digits[0];
	*out = '.';
	out += step == 10;
	*out++ = digits[1];
	*out = '.';
	out += step == 100;
	*out++ = digits[2];
	memcpy(out, " us", sizeof(" us"));
	return true;
}

struct formatted format_duration(int64_t nanoseconds)
{
	static const char units[][4] = { "ns", "us", "ms", "s", "" };
	struct formatted result;

	if (nanoseconds >= 0 && nanoseconds < 999500 && format_short(result.text, nanoseconds))
		return result;
	return format_scaled((double)nanoseconds, 1000, units);
}

struct formatted format_seconds(uint64_t nanoseconds)
{
	struct formatted result;
	char *out = digits_of(result.text, nanoseconds / 1000000000);

	*out++ = '.';
	*digits_fixed(out, nanoseconds % 1000000000, 9) = '\0';
	return result;
}

struct formatted format_size(uint64_t bytes)
{
	static const char units[][4] = { "B", "KiB", "MiB", "GiB", "TiB", "" };

	return format_scaled((double)bytes, 1024, units);
}

struct formatted format_count(int64_t count)
{
	struct formatted result;
	char digits[24];
	int length = snprintf(digits, sizeof(digits), "%" PRId64, count);
	char *out = result.text;

	for (int i = 0; i < length; i++) {
		if (i > (count < 0) && (length - i) % 3 == 0)
			*out++ = ',';
		*out++ = digits[i];
	}
	*out = '\0';
	return result;
}
