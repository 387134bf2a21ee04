// SPDX-License-Identifier: GPL-2.0
#include "symbols/capture.h"

#include <string.h>

#include "arch/arch.h"
#include "base/memory.h"
#include "symbols/btf.h"
#include "symbols/source.h"
#include "symbols/strings.h"

/* A BPF hook has four bits for xtrace_capture.length. */
#define MAX_LENGTH_WORD 14

static int words_of(const struct value_type *type)
{
	return (int)howmany(type->size, arch_running()->word_size);
}

static const struct btf_type *bare_type(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = btf__type_by_id(btf, id);

	while (btf_is_mod(type) || btf_is_typedef(type))
		type = btf__type_by_id(btf, type->type);
	return type;
}

/* Floating point goes in other registers, and BTF has no size for an undefined struct. */
static bool is_placeable(const struct btf *btf, uint32_t id)
{
	const struct btf_type *type = bare_type(btf, id);

	if (btf_is_array(type))
		return is_placeable(btf, btf_array(type)->type);
	for (int i = 0; btf_is_composite(type) && i < btf_vlen(type); i++)
		if (!is_placeable(btf, btf_members(type)[i].type))
			return false;
	return !btf_is_float(type) && !btf_is_fwd(type);
}

static void fit(struct parameter *parameter, int words)
{
	if (parameter->word + words_of(parameter->type) > words)
		parameter->word = WORD_NOT_CAPTURED;
}

static void place_result(const struct value_type *type, struct parameter *result,
			 struct placement *placement)
{
	enum result_place place = arch_running()->place_result(placement, type);

	result->name = "";
	result->type = type;
	if (place == RESULT_LOST)
		result->word = WORD_NOT_CAPTURED;
	if (place != RESULT_POINTED_TO)
		return;
	result->word = (int)arch_running()->result_registers;
	fit(result, XTRACE_MAX_WORDS);
}

/* Only the first string can have a length, so any later one that has stays a pointer. */
static void choose_strings(const struct btf *btf, const struct btf_type *function, const char *name,
			   struct prototype *prototype)
{
	unsigned int count = 0;

	for (uint32_t i = 0; i < prototype->nr_parameters && count < XTRACE_MAX_STRINGS; i++) {
		struct parameter *parameter = &prototype->parameters[i];
		int length, word;
		const struct value_type *string = parameter_as_string(btf, function, name, (int)i,
								      &length);

		if (!string || parameter->word == WORD_NOT_CAPTURED)
			continue;
		if (length != NO_LENGTH) {
			word = prototype->parameters[length].word;
			/* On the stack, a type smaller than int leaves noise in the word's low half. */
			if (count || word == WORD_NOT_CAPTURED || word > MAX_LENGTH_WORD ||
			    (prototype->parameters[length].type->size < sizeof(int) &&
			     word >= (int)arch_running()->argument_registers))
				continue;
			parameter->length = word + 1;
		}
		parameter->type = string;
		count++;
	}
}

static struct prototype *place_all(struct btf_types *types, const char *name,
				   const struct btf_type *function, unsigned int arguments)
{
	const struct btf *btf = types->btf;
	const struct btf_param *params = btf_params(function);
	unsigned int count = btf_vlen(function);
	struct prototype *prototype =
		xcalloc(1, sizeof(*prototype) + count * sizeof(struct parameter));
	struct placement placement = {};

	prototype->types = types;
	place_result(result_as_string(btf, function, name) ?: btf_value_type(types, function->type),
		     &prototype->result, &placement);
	/* A last parameter with no type stands for "...". */
	for (unsigned int i = 0; i < count && params[i].type; i++) {
		struct parameter *parameter = &prototype->parameters[prototype->nr_parameters++];

		parameter->name = btf__name_by_offset(btf, params[i].name_off);
		parameter->type = btf_value_type(types, params[i].type);
		parameter->word = arch_running()->place_argument(&placement, parameter->type);
		parameter->type_id = params[i].type;
		parameter->by_reference = placement.by_reference;
		if (placement.by_reference)
			parameter->type = btf_pointer_type(types, params[i].type);
		fit(parameter, XTRACE_MAX_WORDS);
	}
	choose_strings(btf, function, name, prototype);
	prototype->nr_parameters = MIN(prototype->nr_parameters, arguments);
	return prototype;
}

struct prototype *prototype_read(struct catalog *catalog, const struct symbol *symbol,
				 unsigned int alias, unsigned int arguments)
{
	struct signature signature = btf_of_module(symbol->module) ?
					     btf_signature(catalog, symbol, alias) :
					     source_signature(symbol);
	const struct btf_type *function;
	const struct btf *btf;

	if (!signature.types)
		return NULL;
	btf = signature.types->btf;
	function = btf__type_by_id(btf, signature.id);
	if (!is_placeable(btf, function->type))
		return NULL;
	for (int i = 0; i < btf_vlen(function); i++)
		if (!is_placeable(btf, btf_params(function)[i].type))
			return NULL;
	return place_all(signature.types, symbol->names[alias], function, arguments);
}

struct xtrace_capture prototype_capture(const struct prototype *prototype, unsigned int arguments)
{
	struct xtrace_capture capture = {};

	if (!prototype) {
		capture.words = MIN(arguments, arch_running()->argument_registers);
		return capture;
	}
	for (uint32_t i = 0; i < prototype->nr_parameters; i++) {
		const struct parameter *parameter = &prototype->parameters[i];

		if (parameter->word == WORD_NOT_CAPTURED)
			continue;
		capture.words = MAX(capture.words, parameter->word + words_of(parameter->type));
		if (parameter->type->kind == TYPE_STRING)
			capture.strings |= 1U << parameter->word;
		capture.length = MAX(capture.length, parameter->length);
		capture.words = MAX(capture.words, capture.length);
	}
	if (prototype->result.word == (int)arch_running()->result_registers)
		capture.result_words = words_of(prototype->result.type);
	capture.result_string = prototype->result.type->kind == TYPE_STRING;
	return capture;
}

void prototype_fit(struct prototype *prototype, const struct xtrace_capture *capture)
{
	for (uint32_t i = 0; i < prototype->nr_parameters; i++)
		fit(&prototype->parameters[i], capture->words);
	fit(&prototype->result, (int)arch_running()->result_registers + capture->result_words);
}
