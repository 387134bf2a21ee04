/* SPDX-License-Identifier: GPL-2.0 */
/* The module's validator of plans. It is here so that a fuzzer can run it too. */
#ifndef XTRACE_COMMON_PLAN_CHECK_H
#define XTRACE_COMMON_PLAN_CHECK_H

#include <xtrace/netlink.h>

#include "common/plan.h"

#define TEST_OUTCOMES (XTRACE_STEP_LESS | XTRACE_STEP_EQUAL | XTRACE_STEP_GREATER)

static inline bool is_word_size(unsigned int size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static inline bool step_is_test(const struct xtrace_step *step)
{
	return step->operation == XTRACE_STEP_COMPARE || step->operation == XTRACE_STEP_MATCH;
}

/* @words is how many argument words there are. */
static inline bool step_has_sense(const struct xtrace_step *step, unsigned int words)
{
	__u64 operand = step->operand;

	switch (step->operation) {
	case XTRACE_STEP_ARGUMENT:
		return !step->flags && is_word_size(step->size) && operand < words &&
		       operand + (step->size - 1U) / sizeof(long) < words;
	case XTRACE_STEP_LOAD:
		return !step->flags && is_word_size(step->size);
	case XTRACE_STEP_SWAP:
		return !step->flags && is_word_size(step->size) && !operand;
	case XTRACE_STEP_BITS:
		return !(step->flags & ~XTRACE_STEP_SIGNED) && step->size && operand < 64 &&
		       operand + step->size <= 64;
	case XTRACE_STEP_ADD:
	case XTRACE_STEP_AND:
		return !step->flags && !step->size;
	case XTRACE_STEP_STRING:
		return !step->flags && !step->size && operand && operand <= XTRACE_STRING_MAX;
	case XTRACE_STEP_PATH:
		return !step->flags && !step->size && !step->layout.reserved[0] &&
		       !step->layout.reserved[1];
	case XTRACE_STEP_COMPARE:
		return step->flags < 2 * XTRACE_STEP_SAVED && !step->size;
	case XTRACE_STEP_MATCH:
		return step->flags <= TEST_OUTCOMES && !step->size && operand < XTRACE_PATTERNS_SIZE;
	default:
		return step->operation < __XTRACE_STEP_MAX && !step->flags && !step->size && !operand;
	}
}

static inline bool goes_forward(const struct xtrace_plan *plan, unsigned int from, unsigned int to)
{
	return to == XTRACE_REJECT || (to > from && to <= plan->nr_tests);
}

/* What is wrong with a plan of @size bytes, or NULL. */
static inline const char *plan_fault(const struct xtrace_plan *plan, __u32 size, unsigned int words)
{
	unsigned int i, values = 0, texts = 0;

	if (size < PLAN_HEADER_SIZE || plan->nr_steps > XTRACE_MAX_STEPS || size != plan_size(plan))
		return "its size is not that of its steps";
	if (plan->nr_tests > plan->nr_steps || plan->callers > XTRACE_MAX_CALLERS)
		return "it has too many tests or callers";
	if (plan->patterns[XTRACE_PATTERNS_SIZE - 1])
		return "its patterns have no end";

	for (i = 0; i < plan->nr_steps; i++) {
		const struct xtrace_step *step = &plan->steps[i];
		bool logs = step->operation >= XTRACE_STEP_LOG;

		if (!step_has_sense(step, words) || step->reserved[0] || step->reserved[1] ||
		    step->reserved[2] || (!step_is_test(step) && (step->if_true || step->if_false)))
			return "a step has fields that make no sense";
		if (i < plan->nr_tests ? logs : step_is_test(step))
			return "it logs in its condition, or tests after it";
		if (step_is_test(step) &&
		    !(goes_forward(plan, i, step->if_true) && goes_forward(plan, i, step->if_false)))
			return "a test does not lead forward, within the condition";
		values += logs;
		texts += step->operation == XTRACE_STEP_LOG_TEXT;
	}
	if (values != plan->nr_values || values > XTRACE_MAX_VALUES || texts > XTRACE_MAX_TEXTS)
		return "it logs too much, or not what it says";
	return NULL;
}

#endif
