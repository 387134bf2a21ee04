// SPDX-License-Identifier: GPL-2.0
/*
 * A condition is checked by judging it once without a call, in which all is unknown but the types,
 * and in which neither && nor || skips anything.
 */
#include "calls/where.h"

#include <fnmatch.h>
#include <string.h>

#include "base/errors.h"
#include "base/memory.h"
#include "calls/facts.h"
#include "common/plan.h"

struct judge {
	const struct recording *recording;
	const struct recorded_function *function;
	const struct call *call; /* NULL while checking */
	struct failure *failure; /* only then */
};

static const struct value_type constant_type = { "long long", TYPE_SIGNED, sizeof(int64_t) };

static struct fact evaluate(const struct judge *judge, const struct node *node,
			    const struct value_type *beside);

static struct fact constant(uint64_t bits, bool known)
{
	return (struct fact){ { .type = &constant_type, .captured = known, .bits = bits } };
}

static struct value number_of(const struct judge *judge, const struct node *node,
			      const struct value_type *beside)
{
	struct fact fact = evaluate(judge, node, beside);
	const struct value_type *type = fact.value.type;

	if (!judge->call && type && (type->kind == TYPE_STRUCT || type->kind == TYPE_VOID))
		fail(judge->failure, node->at, "this has the type %s, which is no number",
		     type->name);
	free(fact.text);
	return fact.value;
}

/* An enumerator is known only by the type of what it stands @beside. */
static struct fact named(const struct judge *judge, const struct node *node,
			 const struct value_type *beside)
{
	struct fact_name name = fact_find(judge->recording, judge->function, node->text);
	struct nearest nearest = { node->text };
	bool is_enum = beside && beside->kind != TYPE_STRUCT;

	if (name.kind && judge->call)
		return fact_of(judge->call, judge->recording, name);
	if (name.kind)
		return (struct fact){ { .type = fact_type(judge->function, name) } };
	for (uint32_t i = 0; is_enum && i < beside->nr_members; i++)
		if (!strcmp(beside->members[i].name, node->text))
			return constant(beside->members[i].value, true);
	if (*node->text == 'E' && errno_number(node->text))
		return constant(errno_number(node->text), true);
	if (!strcmp(node->text, "NULL") || !strcmp(node->text, "false") ||
	    !strcmp(node->text, "true"))
		return constant(*node->text == 't', true);

	fact_offer_names(judge->function, &nearest);
	for (uint32_t i = 0; is_enum && i < beside->nr_members; i++)
		nearest_offer(&nearest, beside->members[i].name);
	fail(judge->failure, node->at, "no %s was recorded of %s%s", node->text,
	     judge->function->name,
	     *nearest_suggestion(&nearest) ? nearest.suggestion :
					     "; record it with --args or --value");
}

static struct fact member(const struct judge *judge, const struct node *node)
{
	struct fact whole = evaluate(judge, node->left, NULL);
	const struct value_type *type = whole.value.type;
	uint64_t index = node->right ? number_of(judge, node->right, NULL).bits : 0;
	struct nearest nearest = { node->text ?: "" };

	free(whole.text);
	if (judge->call && (!type || type->kind != TYPE_STRUCT))
		return (struct fact){};
	if (!type || type->kind != TYPE_STRUCT)
		fail(judge->failure, node->at,
		     "what a pointer leads to is recorded only by --value");
	for (uint32_t i = 0; i < type->nr_members; i++) {
		if (node->right ? i != index : strcmp(type->members[i].name, nearest.wanted) != 0)
			nearest_offer(&nearest, type->members[i].name);
		else if (whole.value.captured)
			return (struct fact){ value_field(&whole.value, i) };
		else
			return (struct fact){ { .type = type->members[i].type } };
	}
	if (judge->call)
		return (struct fact){};
	fail(judge->failure, node->at, "%s has no such member%s", type->name,
	     nearest_suggestion(&nearest));
}

static struct fact compute(const struct judge *judge, const struct node *node,
			   const struct value_type *beside)
{
	struct value left = number_of(judge, node->left, beside), right = left;

	if (node->right)
		right = number_of(judge, node->right,
				  left.type == &constant_type ? beside : left.type);
	left.captured &= right.captured;
	if (node->kind == NODE_MASK)
		left.bits &= right.bits;
	else if (node->kind == NODE_UNION)
		left.bits |= right.bits;
	else if (node->kind == NODE_SHIFT)
		left.bits <<= right.bits % 64;
	else
		left.bits = ~left.bits + (node->kind == NODE_NEGATE);
	return (struct fact){ left };
}

static struct fact evaluate(const struct judge *judge, const struct node *node,
			    const struct value_type *beside)
{
	switch (node->kind) {
	case NODE_NUMBER:
		return constant(node->number, true);
	case NODE_NAME:
		return named(judge, node, beside);
	case NODE_FIELD:
	case NODE_INDEX:
		return member(judge, node);
	case NODE_MASK:
	case NODE_UNION:
	case NODE_SHIFT:
	case NODE_NEGATE:
	case NODE_COMPLEMENT:
		return compute(judge, node, beside);
	case NODE_CALL:
		if (!strcmp(node->text, "str") || !strcmp(node->text, "path"))
			return evaluate(judge, node->left, NULL);
		/* fall through */
	default:
		fail(judge->failure, node->at,
		     "this is nothing that was recorded; give it to --value, with a name");
	}
}

static bool is_text(const struct judge *judge, const struct node *node, const struct value *value)
{
	const struct prototype *prototype = judge->function->prototype;
	struct fact_name name = {};

	node = node->kind == NODE_CALL ? node->left : node;
	if (node->kind == NODE_NAME)
		name = fact_find(judge->recording, judge->function, node->text);
	return (value->type && value->type->kind == TYPE_STRING) ||
	       (name.kind == FACT_ARGUMENT && prototype && prototype->parameters[name.index].text);
}

static bool texts_agree(const struct judge *judge, const struct node *node)
{
	bool quoted_first = node->left->kind == NODE_STRING, matches, known;
	const struct node *quoted = quoted_first ? node->left : node->right;
	const struct node *other = quoted_first ? node->right : node->left;
	struct fact fact = evaluate(judge, other, NULL);
	char *text;

	if (!judge->call && quoted->kind != NODE_STRING)
		fail(judge->failure, quoted->at, "a glob stands in quotes");
	if (!judge->call && !is_text(judge, other, &fact.value))
		fail(judge->failure, other->at,
		     "this was not recorded as a string; give --value str() of it");
	if (!judge->call &&
	    !(node->number & XTRACE_STEP_LESS) != !(node->number & XTRACE_STEP_GREATER))
		fail(judge->failure, node->at, "strings are compared with ==, != and ~");
	known = fact.value.string;
	text = xstrndup(fact.value.string ?: "", fact.value.length);
	matches = node->kind == NODE_GLOB ? !fnmatch(quoted->text, text, 0) :
					    !strcmp(quoted->text, text);
	free(text);
	free(fact.text);
	return known && matches == (node->number == XTRACE_STEP_EQUAL);
}

/* A result that stands for an errno is that negative number, whatever its type. */
static bool widen(struct value *value)
{
	int error = value->capture ? value_errno(value) : 0;

	if (error)
		value->bits = (uint64_t)-error;
	return error || value_is_signed(value) || (int64_t)value->bits >= 0;
}

static bool numbers_agree(const struct judge *judge, const struct node *node)
{
	bool fact_first = node->left->kind != NODE_NAME ||
			  fact_find(judge->recording, judge->function, node->left->text).kind;
	struct value first = number_of(judge, fact_first ? node->left : node->right, NULL);
	struct value second = number_of(judge, fact_first ? node->right : node->left, first.type);
	struct xtrace_step step = { .flags = node->number };
	bool first_signed = widen(&first), second_signed = widen(&second);

	if (first_signed && second_signed)
		step.flags |= XTRACE_STEP_SIGNED;
	return first.captured && second.captured &&
	       step_compare(&step, fact_first ? first.bits : second.bits,
			    fact_first ? second.bits : first.bits);
}

static bool holds(const struct judge *judge, const struct node *node)
{
	struct value value;
	bool left;

	if (node->kind == NODE_NOT)
		return !holds(judge, node->left);
	if (node->kind == NODE_AND || node->kind == NODE_OR) {
		left = holds(judge, node->left);
		return judge->call && left == (node->kind == NODE_OR) ? left :
									holds(judge, node->right);
	}
	if (node->kind == NODE_GLOB ||
	    (node->kind == NODE_COMPARE &&
	     (node->left->kind == NODE_STRING || node->right->kind == NODE_STRING)))
		return texts_agree(judge, node);
	if (node->kind == NODE_COMPARE)
		return numbers_agree(judge, node);
	value = number_of(judge, node, NULL);
	return value.captured && value.bits;
}

/* A clone may lack what its function has, and then none of its calls is kept. */
static bool fits(const struct where *where, const struct clause *clause,
		 const struct recorded_function *function, struct failure *failure)
{
	failure->clause = clause;
	if (setjmp(failure->escape))
		return false;
	holds(&(struct judge){ where->recording, function, NULL, failure }, clause->condition);
	return true;
}

void where_add(struct where *where, const struct clause *clause, bool *functions)
{
	const struct recording *recording = where->recording;
	bool *fitting = xcalloc(recording->nr_ids + 1, sizeof(*fitting)), any = false;
	struct failure failure = {};

	for (uint32_t id = 0; id < recording->nr_ids; id++) {
		fitting[id] = functions[id] &&
			      fits(where, clause, recording->functions[id], &failure);
		any |= fitting[id];
	}
	if (!any && failure.at)
		failure_die(&failure);
	*ARRAY_APPEND(where->clauses, where->count) = (struct where_clause){ clause, functions,
									     fitting };
}

bool where_keeps(const void *context, const struct call *call)
{
	const struct where *where = context;
	const struct judge judge = { where->recording, call->function, call };

	for (const struct where_clause *each = where->clauses; each < where->clauses + where->count;
	     each++)
		if (each->functions[call->id] &&
		    !(each->fitting[call->id] && holds(&judge, each->clause->condition)))
			return false;
	return true;
}

void where_free(struct where *where)
{
	for (size_t i = 0; i < where->count; i++) {
		free(where->clauses[i].functions);
		free(where->clauses[i].fitting);
	}
	free(where->clauses);
}
