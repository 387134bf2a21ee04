/* SPDX-License-Identifier: GPL-2.0 */
/* What the steps of <xtrace/plan.h> do that needs no memory. For the module, BPF and the tool. */
#ifndef XTRACE_COMMON_PLAN_H
#define XTRACE_COMMON_PLAN_H

#ifndef __KERNEL__
#include <stdbool.h>
#endif
#include <xtrace/plan.h>

#include "common/record.h"

#define PLAN_HEADER_SIZE __builtin_offsetof(struct xtrace_plan, steps)

RECORD_HELPER __u32 plan_size(const struct xtrace_plan *plan)
{
	return PLAN_HEADER_SIZE + plan->nr_steps * sizeof(struct xtrace_step);
}

/* The slots of a VALUES record, without its strings. */
RECORD_HELPER __u32 values_slots(__u32 count)
{
	return count ? 1 + (count + 1) / 2 : 0;
}

/* ADD, AND, BITS and SWAP. */
RECORD_HELPER __u64 step_compute(const struct xtrace_step *step, __u64 value)
{
	unsigned int spare = (64U - step->size) % 64;

	switch (step->operation) {
	case XTRACE_STEP_ADD:
		return value + step->operand;
	case XTRACE_STEP_AND:
		return value & step->operand;
	case XTRACE_STEP_BITS:
		value = value >> (step->operand & 63) << spare;
		return step->flags & XTRACE_STEP_SIGNED ? (__u64)((__s64)value >> spare) :
							  value >> spare;
	default:
		return __builtin_bswap64(value) >> (64U - 8 * step->size) % 64;
	}
}

RECORD_HELPER bool step_compare(const struct xtrace_step *step, __u64 left, __u64 right)
{
	if (left == right)
		return step->flags & XTRACE_STEP_EQUAL;
	if (step->flags & XTRACE_STEP_SIGNED ? (__s64)left < (__s64)right : left < right)
		return step->flags & XTRACE_STEP_LESS;
	return step->flags & XTRACE_STEP_GREATER;
}

/* Starts zeroed but for @pattern. Its indexes wrap, so that BPF's verifier sees them bounded. */
struct matching {
	__u8 pattern;
	__u8 after_star;	/* where the pattern goes on after its last *, if @starred */
	bool starred;
	bool matches;
	__u16 text, star_text;
};

#define MATCHING_STEPS (XTRACE_PATTERNS_SIZE * (XTRACE_STRING_MAX + 1))

/* Returns false once @matches is the answer, within MATCHING_STEPS. A NUL ends both strings. */
RECORD_HELPER bool matching_step(struct matching *at, const char *patterns, const char *text)
{
	char wanted = patterns[at->pattern], found = text[at->text % (2 * XTRACE_STRING_MAX)];
	bool any = wanted == '?';

	if (wanted == '*') {
		at->after_star = ++at->pattern;
		at->star_text = at->text;
		at->starred = true;
		return true;
	}
	if (!found) {
		at->matches = !wanted;
		return false;
	}
	if (wanted == '\\')
		wanted = patterns[++at->pattern];
	if (any || wanted == found) {
		at->pattern++;
		at->text++;
		return true;
	}
	at->pattern = at->after_star;
	at->text = ++at->star_text;
	return at->starred;
}

#endif
