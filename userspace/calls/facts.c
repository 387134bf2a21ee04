// SPDX-License-Identifier: GPL-2.0
#include "calls/facts.h"

#include <string.h>
#include <xtrace/device.h>
#include <xtrace/netlink.h>

#include "base/memory.h"
#include "base/parse.h"

static const char *const names[NR_FACT_KINDS] = {
	[FACT_RESULT] = "result", [FACT_DURATION] = "duration", [FACT_SELF] = "self",
	[FACT_TASK] = "task",	  [FACT_PID] = "pid",		[FACT_TID] = "tid",
	[FACT_CPU] = "cpu",	  [FACT_CALLER] = "caller",	[FACT_STACK] = "stack",
};

static const struct value_type number = { "u64", TYPE_UNSIGNED, sizeof(uint64_t) };
static const struct value_type string = { "const char *", TYPE_STRING, sizeof(uint64_t) };

static enum fact_kind kind_named(const char *name)
{
	for (enum fact_kind kind = FACT_RESULT; kind < NR_FACT_KINDS; kind++)
		if (!strcmp(names[kind], name))
			return kind;
	return FACT_NONE;
}

bool fact_is_general(const char *name)
{
	return kind_named(name) > FACT_RESULT;
}

struct fact_name fact_find(const struct recording *recording,
			   const struct recorded_function *function, const char *name)
{
	const struct prototype *prototype = function->prototype;
	bool has_args = recording->info.flags & XTRACE_RECORD_ARGS;
	uint64_t index, count = has_args || function->flags & XTRACE_FUNCTION_LOGS_ARG ?
					recording->info.arch.argument_registers :
					0;
	enum fact_kind kind = kind_named(name);

	for (uint32_t i = 0; i < function->nr_values; i++)
		if (!strcmp(function->values[i].name, name))
			return (struct fact_name){ FACT_VALUE, i };
	for (uint32_t i = 0; prototype && i < prototype->nr_parameters; i++)
		if (!strcmp(prototype->parameters[i].name, name))
			return (struct fact_name){ FACT_ARGUMENT, i };
	if (!strncmp(name, "arg", 3) && parse_number(name + 3, &index) &&
	    index - 1 < (prototype ? prototype->nr_parameters : count))
		return (struct fact_name){ FACT_ARGUMENT, index - 1 };
	return (struct fact_name){ kind == FACT_RESULT && !has_args ? FACT_NONE : kind };
}

void fact_offer_names(const struct recorded_function *function, struct nearest *nearest)
{
	for (uint32_t i = 0; i < function->nr_values; i++)
		nearest_offer(nearest, function->values[i].name);
	for (uint32_t i = 0; function->prototype && i < function->prototype->nr_parameters; i++)
		nearest_offer(nearest, function->prototype->parameters[i].name);
	for (enum fact_kind kind = FACT_RESULT; kind < NR_FACT_KINDS; kind++)
		if (strcmp(names[kind], nearest->wanted) != 0)
			nearest_offer(nearest, names[kind]);
}

const struct value_type *fact_type(const struct recorded_function *function, struct fact_name name)
{
	const struct prototype *prototype = function->prototype;

	if (name.kind == FACT_VALUE)
		return function->values[name.index].type;
	if (name.kind == FACT_ARGUMENT)
		return prototype ? prototype->parameters[name.index].type : NULL;
	if (name.kind == FACT_RESULT)
		return prototype ? prototype->result.type : NULL;
	return name.kind == FACT_TASK || name.kind >= FACT_CALLER ? &string : &number;
}

static struct fact number_fact(uint64_t bits, bool known)
{
	return (struct fact){ { .type = &number, .captured = known, .bits = bits } };
}

static struct fact with_text(struct fact fact, char *text)
{
	if (!text)
		return fact;
	fact.text = text;
	fact.value.type = &string;
	fact.value.string = text;
	fact.value.length = strlen(text);
	fact.value.captured = true;
	return fact;
}

/* A stack is written as in a flame graph: the outermost first. */
static struct fact callers_fact(const struct call *call, const struct recording *recording,
				size_t most)
{
	const char *callers[XTRACE_MAX_CALLERS];
	size_t count = call_callers(call, recording, callers), size = 0;
	char *text, *end;

	count = MIN(count, most);
	if (!count)
		return (struct fact){};
	for (size_t i = 0; i < count; i++)
		size += strlen(callers[i]) + 1;
	end = text = xmalloc(size);
	while (count--)
		end = stpcpy(stpcpy(end, callers[count]), count ? ";" : "");
	return with_text((struct fact){}, text);
}

struct fact fact_of(const struct call *call, const struct recording *recording,
		    struct fact_name name)
{
	const struct recorded_function *function = call->function;
	struct fact fact = {};

	switch (name.kind) {
	case FACT_VALUE:
		fact.value = value_planned(function, call->planned, &function->values[name.index]);
		return fact;
	case FACT_ARGUMENT:
		if (name.index >= value_nr_arguments(recording, function, call->arguments))
			return fact;
		fact.value = value_argument(function, call->arguments, name.index);
		return with_text(fact, value_text(function, call->planned, name.index));
	case FACT_RESULT:
		value_result(function, call->result, &fact.value);
		return fact;
	case FACT_DURATION:
	case FACT_SELF:
		return number_fact(name.kind == FACT_SELF ? call->self : call->duration,
				   call->ending == CALL_COMPLETE);
	case FACT_TASK:
		return with_text(fact, xstrdup(call->thread->name));
	case FACT_PID:
		return number_fact(call->thread->pid, call->thread->pid != XTRACE_TID_HIDDEN);
	case FACT_TID:
		return number_fact(call->thread->tid, call->thread->tid != XTRACE_TID_HIDDEN);
	case FACT_CPU:
		return number_fact(call->cpu, true);
	case FACT_CALLER:
	case FACT_STACK:
		return callers_fact(call, recording, name.kind == FACT_CALLER ? 1 : SIZE_MAX);
	default:
		return fact;
	}
}
