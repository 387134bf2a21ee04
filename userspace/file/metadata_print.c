// SPDX-License-Identifier: GPL-2.0

#include "base/hash.h"
#include "base/memory.h"
#include "base/text.h"
#include "file/metadata.h"

const char *const type_kind_names[NR_TYPE_KINDS] = {
	[TYPE_OPAQUE] = "opaque",
	[TYPE_VOID] = "void",
	[TYPE_SIGNED] = "signed",
	[TYPE_UNSIGNED] = "unsigned",
	[TYPE_BOOL] = "bool",
	[TYPE_SIGNED_ENUM] = "signed-enum",
	[TYPE_UNSIGNED_ENUM] = "unsigned-enum",
	[TYPE_POINTER] = "pointer",
	[TYPE_STRING] = "string",
	[TYPE_STRUCT] = "struct",
};

struct type_index {
	const struct value_type *type;
	uint32_t id;
	UT_hash_handle hh;
};

/* What is absent reads as NULL or as 0, so those are left out. */
static void set_text(json_t *object, const char *key, const char *text)
{
	if (text)
		json_object_set_new_nocheck(object, key, json_text(text));
}

static void set_number(json_t *object, const char *key, uint64_t number)
{
	if (number)
		json_object_set_new_nocheck(object, key, json_integer((json_int_t)number));
}

static json_t *add_array(json_t *object, const char *key, size_t length)
{
	json_t *array = length ? json_array() : NULL;

	if (array)
		json_object_set_new_nocheck(object, key, array);
	return array;
}

static void print_line(FILE *out, const char *key, json_t *object)
{
	char *text = json_dumps(object, JSON_COMPACT);

	fprintf(out, "{\"%s\":%s}\n", key, text);
	free(text);
	json_decref(object);
}

void metadata_print_recording(FILE *out, const struct recording *recording, bool ended)
{
	const struct recording_info *info = &recording->info;
	json_t *object = json_object();

	set_text(object, "arch", info->arch.name);
	set_number(object, "word_size", info->arch.word_size);
	set_number(object, "argument_registers", info->arch.argument_registers);
	set_number(object, "result_registers", info->arch.result_registers);
	set_text(object, "engine", info->engine);
	set_text(object, "clock", info->clock);
	set_text(object, "kernel", info->kernel);
	set_text(object, "host", info->host);
	set_text(object, "command", info->command);
	set_number(object, "clock_hz", info->clock_hz);
	set_number(object, "start_time", info->start_time);
	set_number(object, "start_realtime", info->start_realtime);
	set_number(object, "flags", info->flags);
	set_number(object, "call_cost_ps", info->call_cost_ps);
	set_number(object, "inner_cost_ps", info->inner_cost_ps);
	set_number(object, "max_arguments", info->max_arguments);
	set_number(object, "last", info->last);
	set_number(object, "min_time", info->min_time);
	print_line(out, "recording", object);
	if (!ended)
		return;
	object = json_object();
	set_number(object, "stop_time", recording->stop_time);
	set_number(object, "lost", recording->lost);
	set_number(object, "missed", recording->missed);
	set_number(object, "unhooked", recording->unhooked);
	set_number(object, "clock_replaced", recording->clock_replaced);
	print_line(out, "end", object);
}

/* Returns the type's id, which is 0 for none. */
static uint32_t print_type(FILE *out, const struct value_type *type, struct type_index **printed)
{
	struct type_index *entry;
	json_t *object, *members;

	if (!type)
		return 0;
	HASH_FIND_PTR(*printed, &type, entry);
	if (entry)
		return entry->id;

	object = json_object();
	set_text(object, "name", type->name);
	set_text(object, "kind", type_kind_names[type->kind]);
	set_number(object, "size", type->size);
	members = add_array(object, "members", type->nr_members);
	for (uint32_t i = 0; i < type->nr_members; i++) {
		json_t *member = json_object();

		set_text(member, "name", type->members[i].name);
		set_number(member, "value", type->members[i].value);
		set_number(member, "type", print_type(out, type->members[i].type, printed));
		set_number(member, "bit_offset", type->members[i].bit_offset);
		set_number(member, "bit_size", type->members[i].bit_size);
		json_array_append_new(members, member);
	}

	entry = xcalloc(1, sizeof(*entry));
	entry->type = type;
	entry->id = HASH_COUNT(*printed) + 1;
	HASH_ADD_PTR(*printed, type, entry);
	set_number(object, "id", entry->id);
	print_line(out, "type", object);
	return entry->id;
}

static json_t *parameter_json(FILE *out, const struct parameter *parameter,
			      struct type_index **printed)
{
	json_t *object = json_object();

	set_text(object, "name", parameter->name);
	set_number(object, "type", print_type(out, parameter->type, printed));
	set_number(object, "word", parameter->word);
	set_text(object, "text", parameter->text);
	set_number(object, "text_word", parameter->text_word);
	return object;
}

void metadata_print_function(FILE *out, const char *key, const struct recorded_function *function,
			     struct type_index **printed)
{
	const struct prototype *prototype = function->prototype;
	json_t *object = json_object(), *array;

	set_number(object, "id", function->id);
	set_text(object, "name", function->name);
	set_text(object, "module", function->module);
	set_number(object, "offset", function->offset);
	set_number(object, "flags", function->flags);
	set_text(object, "file", function->file);
	set_number(object, "line", function->line);
	set_text(object, "build_id", function->build_id);
	array = add_array(object, "aliases", function->nr_aliases);
	for (uint32_t i = 0; i < function->nr_aliases; i++)
		json_array_append_new(array, json_text(function->aliases[i]));
	if (prototype) {
		json_object_set_new(object, "result",
				    parameter_json(out, &prototype->result, printed));
		array = add_array(object, "parameters", prototype->nr_parameters);
		for (uint32_t i = 0; i < prototype->nr_parameters; i++)
			json_array_append_new(array, parameter_json(out, &prototype->parameters[i],
								    printed));
	}
	array = add_array(object, "values", function->nr_values);
	for (uint32_t i = 0; i < function->nr_values; i++)
		json_array_append_new(array, parameter_json(out, &function->values[i], printed));
	set_number(object, "words", function->nr_words);
	print_line(out, key, object);
}

void metadata_print_caller(FILE *out, const struct caller *caller)
{
	json_t *object = json_object();

	set_number(object, "address", caller->address);
	set_text(object, "name", caller->name);
	set_text(object, "module", caller->module);
	print_line(out, "caller", object);
}

void metadata_print_interrupt(FILE *out, const struct interrupt_name *named)
{
	json_t *object = json_object();

	set_number(object, "code", named->interrupt);
	set_text(object, "name", named->name);
	print_line(out, "interrupt", object);
}

void type_index_free(struct type_index *printed)
{
	struct type_index *entry = printed, *next;

	HASH_CLEAR(hh, printed);
	for (; entry; entry = next) {
		next = entry->hh.next;
		free(entry);
	}
}
