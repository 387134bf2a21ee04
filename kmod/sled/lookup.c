// SPDX-License-Identifier: GPL-2.0
/* Finds what lies at an address of an object. */
#include <linux/bsearch.h>

#include "sled/lookup.h"

static int locate(unsigned long address, const struct span *span)
{
	return address < span->start ? -1 : address >= span->end;
}

static int locate_in_function(const void *address, const void *function)
{
	return locate((unsigned long)address, &((const struct function *)function)->text);
}

static int locate_in_cold_part(const void *address, const void *cold)
{
	return locate((unsigned long)address, &((const struct cold_part *)cold)->text);
}

struct function *xtrace_object_function_at(const struct object *object, unsigned long address)
{
	if (!span_has(&object->text, address))
		return NULL;
	return __inline_bsearch((void *)address, object->functions, object->nr_functions,
				sizeof(struct function), locate_in_function);
}

struct cold_part *xtrace_object_cold_part_at(const struct object *object, unsigned long address)
{
	if (!span_has(&object->text, address))
		return NULL;
	return __inline_bsearch((void *)address, object->cold_parts, object->nr_cold_parts,
				sizeof(struct cold_part), locate_in_cold_part);
}
