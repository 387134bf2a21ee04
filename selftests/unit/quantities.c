// SPDX-License-Identifier: GPL-2.0
/* Sizes, times, percentages and CPU lists, as users type them and read them. */
#include "base/format.h"
#include "base/parse.h"
#include "base/wide.h"
#include "kselftest_harness.h"

#define REFUSED UINT64_MAX

static uint64_t parsed(bool (*parse)(const char *, uint64_t *), const char *text)
{
	uint64_t value;

	return parse(text, &value) ? value : REFUSED;
}

static uint64_t first_cpus(const char *text)
{
	struct cpu_list cpus = {};

	return parse_cpus(text, &cpus) ? cpus.bits[0] : REFUSED;
}

TEST(sizes)
{
	EXPECT_EQ(4096, parsed(parse_size, "4096"));
	EXPECT_EQ(64 << 20, parsed(parse_size, "64M"));
	EXPECT_EQ(64 << 20, parsed(parse_size, "64 MiB"));
	EXPECT_EQ(64 << 20, parsed(parse_size, "64Mi"));
	EXPECT_EQ(3 << 29, parsed(parse_size, "1.5g"));
	EXPECT_EQ(REFUSED, parsed(parse_size, "M"));
	EXPECT_EQ(REFUSED, parsed(parse_size, "-1M"));
	EXPECT_EQ(REFUSED, parsed(parse_size, "1,5M"));
	EXPECT_EQ(REFUSED, parsed(parse_size, "17179869184G"));
}

TEST(times)
{
	EXPECT_EQ(300000000, parsed(parse_duration, "0.3s"));
	EXPECT_EQ(500, parsed(parse_duration, ".5us"));
	EXPECT_EQ(7000, parsed(parse_duration, "7\u00b5s"));
	EXPECT_EQ(120 * NSEC_PER_SEC, parsed(parse_duration, "2m"));
	EXPECT_EQ(90 * NSEC_PER_SEC, parsed(parse_duration, "1m30s"));
	EXPECT_EQ(100000, parsed(parse_duration, " 100usec"));
	EXPECT_EQ(REFUSED, parsed(parse_duration, "5M"));
	EXPECT_EQ(0, parsed(parse_duration, "0"));
	EXPECT_EQ(REFUSED, parsed(parse_duration, "5"));
	EXPECT_EQ(REFUSED, parsed(parse_duration, ""));
	EXPECT_EQ(REFUSED, parsed(parse_duration, "99999999999999999999ns"));
}

TEST(percentages)
{
	EXPECT_EQ(20000, parsed(parse_percent, "2%"));
	EXPECT_EQ(5000, parsed(parse_percent, "0.5"));
	EXPECT_EQ(PARTS_PER_WHOLE, parsed(parse_percent, "100 %"));
	EXPECT_EQ(REFUSED, parsed(parse_percent, "100.1%"));
}

TEST(cpu_lists)
{
	struct cpu_list cpus = {};

	EXPECT_EQ(0x10f, first_cpus("0-3, 8"));
	EXPECT_EQ(REFUSED, first_cpus("3-1"));
	EXPECT_EQ(REFUSED, first_cpus("1,"));
	EXPECT_EQ(REFUSED, first_cpus("1-"));
	EXPECT_EQ(REFUSED, first_cpus("8192"));
	ASSERT_TRUE(parse_cpus("300,44", &cpus));
	EXPECT_EQ(300, cpus.highest);
	EXPECT_EQ(40, cpus.size);
	EXPECT_EQ(1ULL << 44, cpus.bits[4]);
}

#define EXPECT_TEXT(expected, formatting)             \
	do {                                          \
		struct formatted result = formatting; \
		EXPECT_STREQ(expected, result.text);  \
	} while (0)

TEST(rounding_never_adds_a_digit)
{
	EXPECT_TEXT("999 ns", format_duration(999));
	EXPECT_TEXT("10.0 us", format_duration(9996));
	EXPECT_TEXT("1.00 ms", format_duration(999600));
	EXPECT_TEXT("-40.0 us", format_duration(-40000));
	EXPECT_TEXT("64.0 MiB", format_size(64 << 20));
	EXPECT_TEXT("-123,456", format_count(-123456));
	EXPECT_TEXT("1,000", format_count(1000));
}

TEST(wide_arithmetic_is_exact)
{
	uint64_t a = 1, b = UINT64_MAX, divisor = 3;

	for (int i = 0; i < 100000; i++) {
		unsigned __int128 exact = ((unsigned __int128)a * b + divisor - 1) / divisor;

		ASSERT_EQ(exact > UINT64_MAX ? UINT64_MAX : (uint64_t)exact,
			  multiply_divide(a, b, divisor - 1, divisor));
		a = a * 6364136223846793005ULL + 1;
		b = (b * 2862933555777941757ULL + 3) >> i % 64;
		divisor = (a ^ b << 7) >> i % 61 | 1;
	}
}

TEST_HARNESS_MAIN
