// SPDX-License-Identifier: GPL-2.0
#include "arch/arch.h"
#include "base/memory.h"

uint32_t natural_alignment(const struct value_type *type)
{
	uint32_t alignment = 1;

	if (type->kind != TYPE_STRUCT)
		return type->size;
	for (uint32_t i = 0; i < type->nr_members; i++)
		alignment = MAX(alignment, natural_alignment(type->members[i].type));
	return alignment;
}
