// SPDX-License-Identifier: GPL-2.0
#include "view/errors/recent.h"

#include "base/memory.h"
#include "view/errors/clues.h"

/* Nothing is mapped below this, so such a word is NULL or a small number. */
#define LOWEST_ADDRESS 4096

static struct pointers pointers_of(const struct recording *recording, const struct call *call)
{
	unsigned int count = value_nr_arguments(recording, call->function, call->arguments);
	struct pointers pointers = { .typed = call->function->prototype };

	for (unsigned int i = 0; i < count && pointers.count < MAX_POINTERS; i++) {
		struct value value = value_argument(call->function, call->arguments, i);

		if (value.captured && (!value.type || value.type->kind == TYPE_POINTER) &&
		    value.bits >= LOWEST_ADDRESS && !value_errno(&value))
			pointers.addresses[pointers.count++] = value.bits;
	}
	return pointers;
}

static bool share_a_pointer(const struct pointers *a, const struct pointers *b)
{
	if (!a->typed && !b->typed)
		return false;
	for (unsigned int i = 0; i < a->count; i++)
		for (unsigned int j = 0; j < b->count; j++)
			if (a->addresses[i] == b->addresses[j])
				return true;
	return false;
}

void recent_add(struct recent *recent, const struct recording *recording, const struct call *call,
		const struct course *course)
{
	recent->calls[recent->count++ % NR_RECENT] = (struct recent_call){
		.course = *course,
		.pointers = pointers_of(recording, call),
		.serial = call->serial,
		.in_interrupt = call->in_interrupt,
	};
}

const struct course *recent_find(const struct recent *recent, const struct recording *recording,
				 const struct call *call, int number)
{
	struct pointers pointers = pointers_of(recording, call);
	const struct call *outermost = call;

	while (!call_is_outermost(outermost))
		outermost = outermost->parent;
	for (uint64_t age = 1; age <= MIN(recent->count, NR_RECENT); age++) {
		const struct recent_call *earlier =
			&recent->calls[(recent->count - age) % NR_RECENT];

		if (earlier->course.number != number || earlier->serial < outermost->serial ||
		    earlier->in_interrupt != call->in_interrupt ||
		    !share_a_pointer(&earlier->pointers, &pointers))
			continue;
		/* A function that fails twice has been tried twice. */
		if (earlier->course.origin->key.function == call->function)
			return NULL;
		return &earlier->course;
	}
	return NULL;
}
