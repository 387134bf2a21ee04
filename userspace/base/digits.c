// SPDX-License-Identifier: GPL-2.0
#include "base/digits.h"

#include <math.h>
#include <stdio.h>

#include "base/wide.h"

#define BILLION 1000000000U
#define EXACT_DIGITS 17

#define TEN_PAIRS(tens) \
	tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"

const char digit_pairs[] = TEN_PAIRS("0") TEN_PAIRS("1") TEN_PAIRS("2") TEN_PAIRS("3")
	TEN_PAIRS("4") TEN_PAIRS("5") TEN_PAIRS("6") TEN_PAIRS("7") TEN_PAIRS("8") TEN_PAIRS("9");

static const uint32_t powers_of_ten[] = { 1,	  10,	   100,	     1000,	10000,
					  100000, 1000000, 10000000, 100000000, BILLION };

/* @exponent is below 20. */
static uint64_t power_of_ten(unsigned int exponent)
{
	return exponent < 10 ? powers_of_ten[exponent] : power_of_ten(exponent - 9) * BILLION;
}

static char *digits_fixed_large(char *out, uint64_t number, unsigned int count)
{
	if (count <= 9)
		return digits_fixed(out, number, count);
	return digits_fixed(digits_fixed_large(out, number / BILLION, count - 9), number % BILLION,
			    9);
}

char *digits_of_large(char *out, uint64_t number)
{
	unsigned int count = 4;

	if (number >= BILLION)
		return digits_fixed(digits_of(out, number / BILLION), number % BILLION, 9);
	while (number >= powers_of_ten[count])
		count++;
	return digits_fixed(out, number, count);
}

char *digits_rounded(char *out, double number, unsigned int decimals)
{
	double scale = powers_of_ten[decimals], scaled = number * scale;
	int64_t whole = (int64_t)scaled;
	double rest = scaled - (double)whole;
	/* What looks like a tie may be the product's own rounding. A true tie goes to the even one. */
	double excess = rest == 0.5 ? fma(number, scale, -((double)whole + 0.5)) : rest - 0.5;

	whole += excess > 0 || (excess == 0 && whole % 2);
	if (decimals == 0)
		return digits_of(out, whole);
	out = digits_of(out, decimals == 1 ? whole / 10 : whole / 100);
	*out++ = '.';
	return digits_fixed(out, decimals == 1 ? whole % 10 : whole % 100, decimals);
}

/* From 0.001 on, a double's fraction fits 64 bits, and so does the power of ten that it needs. */
char *digits_exact(char *out, double number)
{
	unsigned int decimals = EXACT_DIGITS;
	uint64_t whole, fraction, digits, rest;
	char *start = out;

	if (!(number >= 0.001 && number < 1e15))
		return out + snprintf(out, DIGITS_SIZE, "%.17g", number);
	whole = (uint64_t)number;
	fraction = (uint64_t)((number - (double)whole) * 0x1p64);
	out = digits_of(out, whole);
	if (whole)
		decimals -= out - start;
	else
		decimals += (number < 0.1) + (number < 0.01);

	digits = multiply_high(fraction, power_of_ten(decimals));
	rest = fraction * power_of_ten(decimals);
	/* With 17 digits, the nearest double below a whole number does not round up to it. */
	digits += rest > 1ULL << 63 || (rest == 1ULL << 63 && digits % 2);
	*out++ = '.';
	out = digits_fixed_large(out, digits, decimals);
	while (out[-1] == '0')
		out--;
	return out - (out[-1] == '.');
}
