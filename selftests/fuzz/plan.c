// SPDX-License-Identifier: GPL-2.0
/* The module's validator. A plan that it accepts is run, as far as that takes no kernel. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "common/plan_check.h"

#define WORDS 6

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool matches(const struct xtrace_plan *plan, const struct xtrace_step *step)
{
	static const char text[XTRACE_STRING_MAX + 1] =
		"/aaaaaaaa/b*b?/aaaaaaaaaaaaaaaaaaaaaaaaaaa";
	struct matching at = { .pattern = step->operand };

	for (unsigned int steps = 0; matching_step(&at, plan->patterns, text); steps++)
		if (steps == MATCHING_STEPS)
			abort();
	return at.matches;
}

/* The sanitizers judge each access: the plan and the words are as long as the module's. */
static void run(const struct xtrace_plan *plan)
{
	static const unsigned long words[WORDS] = { 1, 2, 3, 4, 5, -1UL };
	unsigned int logged = 0, next;
	__u64 value = 0;

	for (unsigned int i = 0; i < plan->nr_steps; i = next) {
		const struct xtrace_step *step = &plan->steps[i];

		next = i + 1;
		if (step->operation == XTRACE_STEP_ARGUMENT)
			memcpy(&value, &words[step->operand], step->size);
		else if (step->operation == XTRACE_STEP_COMPARE)
			next = step_compare(step, value, step->operand) ? step->if_true :
									  step->if_false;
		else if (step->operation == XTRACE_STEP_MATCH)
			next = matches(plan, step) ? step->if_true : step->if_false;
		else if (step->operation >= XTRACE_STEP_ADD && step->operation <= XTRACE_STEP_SWAP)
			value = step_compute(step, value);
		logged += step->operation >= XTRACE_STEP_LOG;
		if (next <= i)
			abort();
		if (next == XTRACE_REJECT)
			return;
	}
	if (logged != plan->nr_values)
		abort();
}

static void judge(const void *bytes, size_t size)
{
	struct xtrace_plan *plan = xmemdup(bytes, size);

	if (!plan_fault(plan, size, WORDS))
		run(plan);
	free(plan);
}

/* Few inputs are as long as their header says, so each is also tried as steps with a sound one. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct xtrace_plan plan = { .nr_steps = MIN(size / sizeof(*plan.steps), XTRACE_MAX_STEPS) };
	size_t in_steps = plan.nr_steps * sizeof(*plan.steps);

	if (size)
		judge(data, size);
	memcpy(plan.steps, data, in_steps);
	memcpy(plan.patterns, data + in_steps, MIN(size - in_steps, sizeof(plan.patterns) - 1));
	for (unsigned int i = 0; i < plan.nr_steps; i++) {
		plan.nr_tests = step_is_test(&plan.steps[i]) ? i + 1 : plan.nr_tests;
		plan.nr_values += plan.steps[i].operation >= XTRACE_STEP_LOG;
	}
	judge(&plan, plan_size(&plan));
	return 0;
}
