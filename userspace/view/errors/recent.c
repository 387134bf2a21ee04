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
		const struct course *course, uint64_t identity)
{
	recent->calls[recent->count++ % NR_RECENT] = (struct recent_call){
		.course = *course,
		.identity = identity,
		.serial = call->serial,
		.pointers = pointers_of(recording, call),
		.in_interrupt = call->in_interrupt,
	};
}

/* The latest has age 0. NULL beyond the oldest. */
static struct recent_call *call_of_age(struct recent *recent, unsigned int age)
{
	if (age >= MIN(recent->count, NR_RECENT))
		return NULL;
	return &recent->calls[(recent->count - 1 - age) % NR_RECENT];
}

struct recent_call *recent_holder(struct recent *recent, uint64_t identity)
{
	struct recent_call *earlier;

	for (unsigned int age = 0; (earlier = call_of_age(recent, age)); age++)
		if (earlier->identity == identity)
			break;
	return earlier;
}

const struct recent_call *recent_find(struct recent *recent, const struct recording *recording,
				      const struct call *call, int number)
{
	struct pointers pointers = pointers_of(recording, call);
	const struct call *outermost = call;
	const struct recent_call *earlier;

	while (!call_is_outermost(outermost))
		outermost = outermost->parent;
	for (unsigned int age = 0; (earlier = call_of_age(recent, age)); age++) {
		if (earlier->course.number != number || earlier->serial < outermost->serial ||
		    earlier->in_interrupt != call->in_interrupt ||
		    !share_a_pointer(&earlier->pointers, &pointers))
			continue;
		/* A function that fails twice has been tried twice. */
		return earlier->course.origin->key.function == call->function ? NULL : earlier;
	}
	return NULL;
}
