// SPDX-License-Identifier: GPL-2.0
/* What the timelines format by hand is what printf() would give. */
#include <inttypes.h>
#include <kselftest_harness.h>
#include <math.h>

#include "base/digits.h"
#include "base/format.h"
#include "lib/random.h"

#define ASSERT_PRINTS(call, ...)                               \
	do {                                                   \
		char out[DIGITS_SIZE + 1], wanted[64];         \
                                                               \
		*(call) = '\0';                                \
		snprintf(wanted, sizeof(wanted), __VA_ARGS__); \
		ASSERT_STREQ(wanted, out);                     \
	} while (0)

TEST(integers)
{
	struct random random = {};

	for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10)
		for (uint64_t number = 10 * power - 1; number <= 10 * power; number++)
			ASSERT_PRINTS(digits_of(out, number), "%" PRIu64, number);
	for (int i = 0; i < 100000; i++) {
		uint64_t number = random_magnitude(&random, 64);

		ASSERT_PRINTS(digits_of(out, number), "%" PRIu64, number);
	}
}

TEST(doubles_that_read_back)
{
	struct random random = {};

	for (int i = 0; i < 100000; i++) {
		double start = (double)random_magnitude(&random, 50) / 1000;
		double length = start + (double)random_magnitude(&random, 62) / 1000 - start;

		ASSERT_PRINTS(digits_exact(out, length), "%.17g", length);
	}
	for (int exponent = -4; exponent < 17; exponent++) {
		double power = pow(10, exponent), below = nextafter(power, 0);

		ASSERT_PRINTS(digits_exact(out, power), "%.17g", power);
		ASSERT_PRINTS(digits_exact(out, below), "%.17g", below);
	}
}

TEST(durations_with_their_ties)
{
	for (int64_t ns = 1000; ns < 999500; ns += ns < 110000 ? 1 : 250) {
		double us = (double)ns / 1000;
		int decimals = us < 9.995 ? 2 : us < 99.95;

		ASSERT_PRINTS(stpcpy(out, format_duration(ns).text), "%.*f us", decimals, us);
		ASSERT_PRINTS(stpcpy(out, format_duration(-1000 * ns).text), "%.*f ms", decimals,
			      -us);
	}
}

TEST_HARNESS_MAIN
