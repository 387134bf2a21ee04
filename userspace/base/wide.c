// SPDX-License-Identifier: GPL-2.0
#include "base/wide.h"

#include <stdbool.h>

/* Long division. The remainder is kept in @high, and the quotient shifts into @low. */
uint64_t divide_wide(uint64_t high, uint64_t low, uint64_t divisor)
{
	if (high >= divisor)
		return UINT64_MAX;
	if (!high)
		return low / divisor;
	for (int bit = 0; bit < 64; bit++) {
		bool carry = high >> 63;

		high = high << 1 | low >> 63;
		low <<= 1;
		if (carry || high >= divisor) {
			high -= divisor;
			low |= 1;
		}
	}
	return low;
}

uint64_t multiply_divide(uint64_t a, uint64_t b, uint64_t bias, uint64_t divisor)
{
	uint64_t low, carry = __builtin_add_overflow(a * b, bias, &low);

	return divide_wide(multiply_high(a, b) + carry, low, divisor);
}
