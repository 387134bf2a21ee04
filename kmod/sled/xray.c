// SPDX-License-Identifier: GPL-2.0
#include "sled/lookup.h"
#include "sled/symtab.h"
#include "sled/xray.h"

#define XRAY_VERSION 2

/* NULL for the sleds of another object, or of a weak function that was overridden. */
static struct function *function_of_sled(const struct object *object, const struct xray_sled *sled)
{
	unsigned long start = (unsigned long)&sled->function + sled->function;
	struct function *function = xtrace_object_function_at(object, start);

	if (function)
		return function->text.start == start ? function : NULL;
	/* The versions before ours held absolute addresses. */
	return sled->version < XRAY_VERSION ? xtrace_object_function_at(object, sled->function) :
					      NULL;
}

static void refuse_sled(struct function *function, enum refusal refusal, u8 number)
{
	function->refusal = refusal;
	function->refusal_number = number;
}

static void add_sled(struct function *function, const struct xray_sled *sled)
{
	if (sled->version != XRAY_VERSION)
		refuse_sled(function, REFUSAL_XRAY_VERSION, sled->version);
	else if (sled->kind > XRAY_ENTRY_ARGUMENT)
		refuse_sled(function, REFUSAL_XRAY_KIND, sled->kind);

	/* A function's sleds are adjacent, and its entry comes first. */
	if (!function->sleds)
		function->sleds = sled;
	if (sled == function->sleds + function->nr_sleds && function->nr_sleds < U16_MAX)
		function->nr_sleds++;
	function->tracee.logs_argument = function->sleds->kind == XRAY_ENTRY_ARGUMENT;
}

void xtrace_xray_find_sleds(struct object *object)
{
	const struct xray_sled *sled = kernel_object(__start_xray_instr_map);
	const struct xray_sled *end = kernel_object(__stop_xray_instr_map);

	if (object->module) {
		sled = (void *)xtrace_module_symbol(object->module, "__start_xray_instr_map");
		end = (void *)xtrace_module_symbol(object->module, "__stop_xray_instr_map");
	}
	for (; sled && sled + 1 <= end; sled++) {
		struct function *function = function_of_sled(object, sled);

		if (function)
			add_sled(function, sled);
	}
}
