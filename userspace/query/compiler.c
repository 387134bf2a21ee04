// SPDX-License-Identifier: GPL-2.0
#include "query/compiler.h"

#include <string.h>

#include "base/memory.h"
#include "common/plan.h"

#define FAIL(compiler, ...) fail((compiler)->failure, __VA_ARGS__)
#define UNEQUAL (XTRACE_STEP_LESS | XTRACE_STEP_GREATER)

/* Until it is known, the place that a test leads to is a label. There is one for each depth. */
#define FIRST_LABEL (XTRACE_MAX_STEPS + 1)

struct outcome {
	uint8_t if_true, if_false;
};

static void place_label(struct compiler *compiler, uint8_t label)
{
	struct xtrace_plan *plan = &compiler->plan;

	for (struct xtrace_step *step = plan->steps; step < plan->steps + plan->nr_steps; step++) {
		step->if_true = step->if_true == label ? plan->nr_steps : step->if_true;
		step->if_false = step->if_false == label ? plan->nr_steps : step->if_false;
	}
}

static void emit_test(struct compiler *compiler, const char *at, struct xtrace_step step,
		      struct outcome outcome)
{
	step.if_true = outcome.if_true;
	step.if_false = outcome.if_false;
	emit(compiler, at, step);
}

/* Returns its offset. */
static unsigned int add_pattern(struct compiler *compiler, const struct node *string, bool is_glob)
{
	unsigned int start = compiler->patterns_size;

	if (is_glob && strchr(string->text, '['))
		FAIL(compiler, string->at,
		     "a glob that the kernel judges has only * and ?; join several with ||");
	for (const char *at = string->text;; at++) {
		if (compiler->patterns_size + 2 >= XTRACE_PATTERNS_SIZE)
			FAIL(compiler, string->at,
			     "a function's conditions can have %d bytes of strings",
			     XTRACE_PATTERNS_SIZE - 3);
		if (*at == '\\' || (!is_glob && (*at == '*' || *at == '?')))
			compiler->plan.patterns[compiler->patterns_size++] = '\\';
		compiler->plan.patterns[compiler->patterns_size++] = *at;
		if (!*at)
			return start;
	}
}

static void test_text(struct compiler *compiler, const struct node *node, struct outcome outcome)
{
	bool quoted_first = node->left->kind == NODE_STRING;
	const struct node *string = quoted_first ? node->left : node->right;
	const struct node *other = quoted_first ? node->right : node->left;
	struct xtrace_step step = { XTRACE_STEP_MATCH, .flags = node->number };
	struct node path = { NODE_CALL, other->at, other, .text = "path" };
	struct compiler before = *compiler;
	struct operand operand = evaluate(compiler, other);
	struct ctype element;

	if (string->kind != NODE_STRING)
		FAIL(compiler, string->at, "a glob stands in quotes");
	if (node->number != XTRACE_STEP_EQUAL && node->number != UNEQUAL)
		FAIL(compiler, node->at, "strings are compared with ==, != and ~");
	/* As --args shows them. */
	if (operand.place != PLACE_TEXT && ctype_element(operand.type, &element) &&
	    (!strcmp(ctype_struct_name(element), "file") ||
	     !strcmp(ctype_struct_name(element), "path"))) {
		*compiler = before;
		operand = evaluate(compiler, &path);
	}
	fetch_text(compiler, &operand);
	step.operand = add_pattern(compiler, string, node->kind == NODE_GLOB);
	emit_test(compiler, node->at, step, outcome);
}

static unsigned int mirrored(unsigned int outcomes)
{
	return outcomes & UNEQUAL && (outcomes & UNEQUAL) != UNEQUAL ? outcomes ^ UNEQUAL :
								       outcomes;
}

/* A negative number stands for the same bits in a narrower type without a sign, as in C. */
static int64_t as_type(int64_t number, struct ctype type)
{
	return number < 0 && !ctype_is_signed(type) && ctype_size(type) == sizeof(uint32_t) ?
		       (uint32_t)number :
		       number;
}

static bool fits_signed(struct ctype type)
{
	return ctype_is_signed(type) || ctype_size(type) < sizeof(int64_t);
}

static void test_numbers(struct compiler *compiler, const struct node *node, struct outcome outcome)
{
	struct xtrace_step step = { XTRACE_STEP_COMPARE, .flags = node->number };
	struct operand left = evaluate(compiler, node->left), right;
	struct compiler before;

	if (left.place == PLACE_CONSTANT) {
		right = left;
		left = evaluate(compiler, node->right);
		fetch(compiler, &left);
		step.flags = mirrored(step.flags);
	} else {
		fetch(compiler, &left);
		before = *compiler;
		emit(compiler, node->at, (struct xtrace_step){ XTRACE_STEP_SAVE });
		right = evaluate(compiler, node->right);
		if (right.place == PLACE_CONSTANT)
			*compiler = before;
	}
	if (right.place == PLACE_CONSTANT) {
		step.operand = as_type(right.number, left.type);
	} else {
		fetch(compiler, &right);
		step.flags |= XTRACE_STEP_SAVED;
	}
	if (fits_signed(left.type) && fits_signed(right.type))
		step.flags |= XTRACE_STEP_SIGNED;
	emit_test(compiler, node->at, step, outcome);
}

static void test(struct compiler *compiler, const struct node *node, struct outcome outcome)
{
	uint8_t second = FIRST_LABEL + node->depth;
	struct operand operand;

	if (node->kind == NODE_NOT) {
		test(compiler, node->left, (struct outcome){ outcome.if_false, outcome.if_true });
	} else if (node->kind == NODE_AND || node->kind == NODE_OR) {
		test(compiler, node->left,
		     node->kind == NODE_AND ? (struct outcome){ second, outcome.if_false } :
					      (struct outcome){ outcome.if_true, second });
		place_label(compiler, second);
		test(compiler, node->right, outcome);
	} else if (node->kind == NODE_GLOB ||
		   (node->kind == NODE_COMPARE &&
		    (node->left->kind == NODE_STRING || node->right->kind == NODE_STRING))) {
		test_text(compiler, node, outcome);
	} else if (node->kind == NODE_COMPARE) {
		test_numbers(compiler, node, outcome);
	} else {
		operand = evaluate(compiler, node);
		fetch(compiler, &operand);
		emit_test(compiler, node->at,
			  (struct xtrace_step){ XTRACE_STEP_COMPARE, .flags = UNEQUAL }, outcome);
	}
}

void compile_condition(struct compiler *compiler, const struct node *node)
{
	test(compiler, node, (struct outcome){ FIRST_LABEL, XTRACE_REJECT });
	place_label(compiler, FIRST_LABEL);
	compiler->plan.nr_tests = compiler->plan.nr_steps;
}

struct parameter compile_value(struct compiler *compiler, const struct node *node)
{
	static const struct value_type string = { "const char *", TYPE_STRING, sizeof(uint64_t) };
	struct operand operand = evaluate(compiler, node);
	bool is_text = operand.place == PLACE_TEXT || holds_characters(&operand);

	(is_text ? fetch_text : fetch)(compiler, &operand);
	if (compiler->plan.nr_values == XTRACE_MAX_VALUES)
		FAIL(compiler, node->at, "a function can have %d values", XTRACE_MAX_VALUES);
	if (is_text && compiler->nr_texts++ == XTRACE_MAX_TEXTS)
		FAIL(compiler, node->at, "a function can have %d values that are strings",
		     XTRACE_MAX_TEXTS);
	emit(compiler, node->at,
	     (struct xtrace_step){ is_text ? XTRACE_STEP_LOG_TEXT : XTRACE_STEP_LOG });
	return (struct parameter){ .type = is_text ? &string : ctype_describe(operand.type),
				   .word = compiler->plan.nr_values++ };
}
