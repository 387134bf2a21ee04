/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Numbers as printf() gives them, for outputs that have a line for each call: it would take two
 * thirds of their time. Each function writes at @out, adds no NUL, and returns the end.
 */
#ifndef XTRACE_BASE_DIGITS_H
#define XTRACE_BASE_DIGITS_H

#include <stdint.h>
#include <string.h>

/* The most that any of these writes. */
#define DIGITS_SIZE 32

extern const char digit_pairs[]; /* "00" to "99" */

/* "%0*u", of a number that has no more than @count digits. */
static inline char *digits_fixed(char *out, uint32_t number, unsigned int count)
{
	unsigned int left = count;

	for (; left >= 2; left -= 2, number /= 100)
		memcpy(out + left - 2, digit_pairs + 2 * (size_t)(number % 100), 2);
	if (left)
		*out = (char)('0' + number);
	return out + count;
}

char *digits_of_large(char *out, uint64_t number);

/* "%u" */
static inline char *digits_of(char *out, uint64_t number)
{
	if (number < 10)
		return digits_fixed(out, number, 1);
	if (number < 100)
		return digits_fixed(out, number, 2);
	return number < 1000 ? digits_fixed(out, number, 3) : digits_of_large(out, number);
}

/* "%.*f", with up to two @decimals, of a number from 0 to 2^53 / 100. */
char *digits_rounded(char *out, double number, unsigned int decimals);
/* "%.17g", which reads back as the same double. */
char *digits_exact(char *out, double number);

#endif
