/* SPDX-License-Identifier: GPL-2.0 */
/* Arithmetic through 128 bits, for which a 32-bit target has no type. */
#ifndef XTRACE_BASE_WIDE_H
#define XTRACE_BASE_WIDE_H

#include <stdint.h>

/* The upper 64 bits of a product. */
static inline uint64_t multiply_high(uint64_t a, uint64_t b)
{
#ifdef __SIZEOF_INT128__
	return (unsigned __int128)a * b >> 64;
#else
	uint64_t low = (a & UINT32_MAX) * (b & UINT32_MAX);
	uint64_t one = (a >> 32) * (b & UINT32_MAX) + (low >> 32);
	uint64_t other = (a & UINT32_MAX) * (b >> 32) + (one & UINT32_MAX);

	return (a >> 32) * (b >> 32) + (one >> 32) + (other >> 32);
#endif
}

/* (@high * 2^64 + @low) / @divisor. This and the next give UINT64_MAX if it does not fit. */
uint64_t divide_wide(uint64_t high, uint64_t low, uint64_t divisor);

/* (@a * @b + @bias) / @divisor. A bias of 0 rounds down, and one of @divisor - 1 up. */
uint64_t multiply_divide(uint64_t a, uint64_t b, uint64_t bias, uint64_t divisor);

#endif
