// SPDX-License-Identifier: GPL-2.0
/* The System V calling convention. */
#include "arch/x86/convention.h"

#include <sys/param.h>

#include "kmod/arch/x86/shared.h"

static int words_of(const struct value_type *type)
{
	return (int)howmany(type->size, X86_WORD_SIZE);
}

static bool is_aligned(const struct value_type *type, uint32_t bit_offset)
{
	if (type->kind != TYPE_STRUCT)
		return !type->size || bit_offset % (8 * type->size) == 0;
	for (uint32_t i = 0; i < type->nr_members; i++) {
		const struct type_member *member = &type->members[i];

		if (!member->bit_size && !is_aligned(member->type, bit_offset + member->bit_offset))
			return false;
	}
	return true;
}

static bool goes_in_memory(const struct value_type *type)
{
	return words_of(type) > 2 || !is_aligned(type, 0);
}

int x86_place_argument(struct placement *placement, const struct value_type *type)
{
	uint32_t alignment = type->size & -type->size; /* the most that it can have */
	int words = words_of(type), word;

	if (!goes_in_memory(type) && placement->registers + words <= ARCH_ARGUMENT_REGISTERS) {
		placement->registers += words;
		return placement->registers - words;
	}
	/* A type may be aligned to 16 bytes or more, which BTF does not say. */
	if (type->size % 16 == 0 && placement->stack * X86_WORD_SIZE & (alignment - 1))
		placement->stack_unknown = true;
	word = ARCH_ARGUMENT_REGISTERS + placement->stack;
	placement->stack += words;
	return placement->stack_unknown ? WORD_NOT_CAPTURED : word;
}

/* The caller passes the address of a result in memory as a hidden first argument. */
enum result_place x86_place_result(struct placement *placement, const struct value_type *type)
{
	if (!goes_in_memory(type))
		return RESULT_IN_REGISTERS;
	placement->registers++;
	return RESULT_POINTED_TO;
}
