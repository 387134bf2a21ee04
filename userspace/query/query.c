// SPDX-License-Identifier: GPL-2.0
#include "query/query.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "common/plan.h"
#include "query/known.h"

void query_add(struct query *query, const char *option, const char *argument)
{
	if (!strcmp(option, "-e"))
		*ARRAY_APPEND(query->tracepoints, query->nr_tracepoints) = xstrdup(argument);
	else if (!strcmp(option, "--stack"))
		ARRAY_APPEND(query->demands, query->nr_demands)->stack = xstrdup(argument);
	else
		ARRAY_APPEND(query->demands, query->nr_demands)->clause = clause_of_option(
			strcmp(option, "--where") ? "--value" : "--where", argument);
}

void query_free(struct query *query)
{
	for (size_t i = 0; i < query->nr_demands; i++) {
		if (query->demands[i].clause)
			clause_free(query->demands[i].clause);
		choices_free(&query->demands[i].named);
		free(query->demands[i].stack);
	}
	for (size_t i = 0; i < query->nr_tracepoints; i++)
		free(query->tracepoints[i]);
	free(query->demands);
	free(query->tracepoints);
}

bool query_has_stacks(const struct query *query)
{
	for (size_t i = 0; i < query->nr_demands; i++)
		if (query->demands[i].stack)
			return true;
	return false;
}

bool query_has_value(const struct query *query, const char *name)
{
	for (size_t i = 0; i < query->nr_demands; i++)
		for (size_t j = 0;
		     query->demands[i].clause && j < query->demands[i].clause->nr_values; j++)
			if (!strcmp(query->demands[i].clause->values[j].name, name))
				return true;
	return false;
}

static bool is_clone(const struct choice *choice)
{
	const char *name = choice->symbol->names[choice->alias];

	return name[name_stem_length(name)];
}

/* A clone has other parameters, so it is meant only where there is nothing else. */
static void drop_clones(struct choices *choices)
{
	size_t count = 0;

	for (size_t i = 0; i < choices->count; i++)
		if (!is_clone(&choices->items[i]))
			choices->items[count++] = choices->items[i];
	choices->count = count ?: choices->count;
}

bool query_resolve(struct query *query, struct catalog *catalog)
{
	bool found = true;

	for (struct demand *demand = query->demands; demand < query->demands + query->nr_demands;
	     demand++) {
		struct selection selection = {};

		selection_add(&selection, demand->stack ?: demand->clause->functions);
		if (!selection_resolve(&selection, catalog, 0, &demand->named)) {
			demand->named = (struct choices){};
			found = false;
		}
		if (demand->clause)
			drop_clones(&demand->named);
		selection_free(&selection);
	}
	return found;
}

static int by_id(const void *key, const void *element)
{
	return (int)*(const uint32_t *)key - (int)((const struct choice *)element)->symbol->id;
}

static bool names(const struct demand *demand, const struct symbol *function)
{
	return demand->named.count &&
	       bsearch(&function->id, demand->named.items, demand->named.count,
		       sizeof(*demand->named.items), by_id);
}

bool query_concerns(const struct query *query, const struct symbol *function)
{
	for (size_t i = 0; i < query->nr_demands; i++)
		if (names(&query->demands[i], function))
			return true;
	return query->arguments;
}

static void add_values(struct compiler *compiler, const struct clause *clause,
		       struct plan_values *values)
{
	for (const struct named_node *value = clause->values;
	     value < clause->values + clause->nr_values; value++) {
		struct parameter logged = compile_value(compiler, value->node);

		for (unsigned int i = 0; i < values->nr_named; i++)
			if (!strcmp(values->named[i].name, value->name))
				fail(compiler->failure, value->node->at,
				     "another value is called %s too; write NAME = before one",
				     value->name);
		logged.name = value->name;
		values->named[values->nr_named++] = logged;
	}
}

static void add_demands(const struct query *query, struct compiler *compiler, bool conditions,
			struct plan_values *values)
{
	for (const struct demand *demand = query->demands;
	     demand < query->demands + query->nr_demands; demand++) {
		if (!names(demand, compiler->scope.function))
			continue;
		compiler->failure->clause = demand->clause;
		if (demand->stack)
			compiler->plan.callers = XTRACE_MAX_CALLERS;
		else if (!conditions)
			add_values(compiler, demand->clause, values);
		else if (demand->clause->condition)
			compile_condition(compiler, demand->clause->condition);
	}
}

struct xtrace_plan *query_plan(const struct query *query, const struct symbol *function,
			       struct prototype *prototype, struct plan_values *values)
{
	static struct failure failure;
	struct compiler compiler = { &failure, { function }, prototype, .plan.id = function->id };

	if (setjmp(failure.escape))
		failure_die(&failure);
	values->nr_named = 0;
	add_demands(query, &compiler, true, values);
	add_demands(query, &compiler, false, values);
	for (uint32_t i = 0; prototype && i < MIN(prototype->nr_parameters, query->arguments); i++)
		known_explain(&compiler, &prototype->parameters[i]);
	values->nr_words = compiler.plan.nr_values;
	if (!compiler.plan.nr_steps && !compiler.plan.callers)
		return NULL;
	return xmemdup(&compiler.plan, plan_size(&compiler.plan));
}

/* The number of arguments, then each option and its argument. A NUL ends each. */
static void add_to_note(struct xtrace_note *note, size_t *used, const char *text)
{
	if (*used + strlen(text) + 1 >= sizeof(note->text))
		die("a flight recorder's expressions and tracepoints can have %zu bytes in all",
		    sizeof(note->text));
	*used = stpcpy(note->text + *used, text) + 1 - note->text;
}

#define NOTE_START "xtracectl %u"

void query_save(const struct query *query, struct xtrace_note *note)
{
	size_t used;

	*note = (struct xtrace_note){};
	used = 1 + snprintf(note->text, sizeof(note->text), NOTE_START, query->arguments);
	for (const struct demand *demand = query->demands;
	     demand < query->demands + query->nr_demands; demand++) {
		add_to_note(note, &used, demand->stack ? "--stack" : demand->clause->option);
		add_to_note(note, &used, demand->stack ?: demand->clause->text);
	}
	for (size_t i = 0; i < query->nr_tracepoints; i++) {
		add_to_note(note, &used, "-e");
		add_to_note(note, &used, query->tracepoints[i]);
	}
}

bool query_load(struct query *query, const struct xtrace_note *note)
{
	const char *at = note->text, *end = note->text + sizeof(note->text) - 1, *argument;
	char start[32];

	query->arguments = strtoul(at + strcspn(NOTE_START, "%"), NULL, 10);
	snprintf(start, sizeof(start), NOTE_START, query->arguments);
	if (*end || strcmp(at, start) != 0) {
		query->arguments = 0;
		return false;
	}
	for (at += strlen(at) + 1; at < end && *at; at = argument + strlen(argument) + 1) {
		argument = MIN(at + strlen(at) + 1, end);
		query_add(query, at, argument);
	}
	return true;
}
