// SPDX-License-Identifier: GPL-2.0
/* The AAPCS64, "Parameter passing rules", without floating point. */
#include "arch/arm64/convention.h"

#include <sys/param.h>

#include "kmod/arch/arm64/shared.h"

#define PAIR_SIZE (2 * ARM64_WORD_SIZE)

int arm64_place_argument(struct placement *placement, const struct value_type *type)
{
	int words = (int)howmany(type->size, ARM64_WORD_SIZE), alignment = 1, word;

	placement->by_reference = type->size > PAIR_SIZE;
	if (placement->by_reference)
		words = 1;
	else if (natural_alignment(type) == PAIR_SIZE)
		alignment = 2;

	word = roundup(placement->registers, alignment);
	if (word + words <= ARCH_ARGUMENT_REGISTERS) {
		placement->registers = word + words;
		return word;
	}
	/* No later parameter takes a register that is left over. */
	placement->registers = ARCH_ARGUMENT_REGISTERS;
	word = roundup(placement->stack, alignment);
	placement->stack = word + words;
	return ARCH_ARGUMENT_REGISTERS + word;
}

/* A larger result goes where x8 points at the entry, and the function need not keep x8. */
enum result_place arm64_place_result(struct placement *placement, const struct value_type *type)
{
	(void)placement;
	return type->size > PAIR_SIZE ? RESULT_LOST : RESULT_IN_REGISTERS;
}
