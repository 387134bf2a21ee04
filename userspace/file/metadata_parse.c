// SPDX-License-Identifier: GPL-2.0
#include <jansson.h>
#include <string.h>
#include <xtrace/netlink.h>

#include "base/memory.h"
#include "file/metadata.h"

/* Types may share members, so a short description could stand for an endless value. */
#define MAX_FIELDS 1024
#define MAX_TYPES (1U << 19)

struct parsed_type {
	const struct value_type *type;
	size_t fields; /* in a value of it, at all depths */
};

static const char *text_of(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

static uint64_t number_of(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

static const char *copy_name(struct metadata_parser *parser, const json_t *object)
{
	return recording_copy_string(parser->recording, text_of(object, "name") ?: "");
}

/* A type whose description was in a damaged part can no longer be shown. */
static struct parsed_type type_of(const struct metadata_parser *parser, const json_t *object)
{
	static const struct value_type unknown = { .name = "?", .kind = TYPE_OPAQUE };
	uint64_t id = number_of(object, "type");

	if (id < parser->nr_types && parser->types[id].type)
		return parser->types[id];
	return (struct parsed_type){ &unknown, 1 };
}

static bool parse_recording(struct metadata_parser *parser, const json_t *object)
{
	const struct recording_info info = {
		.arch.name = text_of(object, "arch"),
		.arch.word_size = number_of(object, "word_size"),
		.arch.argument_registers = number_of(object, "argument_registers"),
		.arch.result_registers = number_of(object, "result_registers"),
		.engine = text_of(object, "engine"),
		.clock = text_of(object, "clock"),
		.kernel = text_of(object, "kernel"),
		.host = text_of(object, "host"),
		.command = text_of(object, "command"),
		.clock_hz = number_of(object, "clock_hz"),
		.start_time = number_of(object, "start_time"),
		.start_realtime = number_of(object, "start_realtime"),
		.flags = number_of(object, "flags"),
		.call_cost_ps = number_of(object, "call_cost_ps"),
		.inner_cost_ps = number_of(object, "inner_cost_ps"),
		.max_arguments = number_of(object, "max_arguments"),
		.last = number_of(object, "last"),
		.min_time = number_of(object, "min_time"),
	};

	if (!info.clock_hz)
		return false;
	if ((info.arch.name || info.arch.word_size) && info.arch.word_size != 4 &&
	    info.arch.word_size != 8)
		return false;
	recording_set_info(parser->recording, &info);
	parser->begun = true;
	return true;
}

static bool parse_end(struct metadata_parser *parser, const json_t *object)
{
	parser->recording->stop_time = number_of(object, "stop_time");
	parser->recording->lost = number_of(object, "lost");
	parser->recording->missed = number_of(object, "missed");
	parser->recording->unhooked = number_of(object, "unhooked");
	parser->recording->clock_replaced = number_of(object, "clock_replaced");
	parser->ended = true;
	return true;
}

static enum type_kind kind_named(const char *name)
{
	for (enum type_kind kind = 0; name && kind < NR_TYPE_KINDS; kind++)
		if (!strcmp(name, type_kind_names[kind]))
			return kind;
	return TYPE_OPAQUE;
}

static bool parse_type(struct metadata_parser *parser, const json_t *object)
{
	const json_t *array = json_object_get(object, "members");
	size_t count = json_array_size(array), fields = 1;
	uint64_t id = number_of(object, "id");
	struct type_member *members;
	struct value_type *type;

	if (!id || id >= MAX_TYPES)
		return false;
	members = recording_allocate(parser->recording, count * sizeof(*members));
	for (size_t i = 0; i < count; i++) {
		const json_t *member = json_array_get(array, i);
		struct parsed_type inner = type_of(parser, member);

		if (!json_object_size(member))
			return false;
		fields += inner.fields;
		members[i] = (struct type_member){
			.name = copy_name(parser, member),
			.value = (int64_t)number_of(member, "value"),
			.type = inner.type,
			.bit_offset = number_of(member, "bit_offset"),
			.bit_size = number_of(member, "bit_size"),
		};
	}
	type = recording_allocate(parser->recording, sizeof(*type));
	*type = (struct value_type){
		.name = copy_name(parser, object),
		.kind = kind_named(text_of(object, "kind")),
		.size = number_of(object, "size"),
		.nr_members = count,
		.members = members,
	};
	if (type->kind == TYPE_STRUCT && fields > MAX_FIELDS)
		type->kind = TYPE_OPAQUE;
	parser->types = id_table_reach(parser->types, &parser->nr_types, id,
				       sizeof(*parser->types));
	parser->types[id] = (struct parsed_type){ type, type->kind == TYPE_STRUCT ? fields : 1 };
	return true;
}

static struct parameter parse_parameter(struct metadata_parser *parser, const json_t *object)
{
	uint64_t word = number_of(object, "word");

	return (struct parameter){
		.name = copy_name(parser, object),
		.type = type_of(parser, object).type,
		.word = word <= UINT8_MAX ? (int)word : WORD_NOT_CAPTURED,
		.text = recording_copy_string(parser->recording, text_of(object, "text")),
		.text_word = (uint8_t)number_of(object, "text_word"),
	};
}

static const struct prototype *parse_prototype(struct metadata_parser *parser, const json_t *object)
{
	const json_t *result = json_object_get(object, "result");
	const json_t *array = json_object_get(object, "parameters");
	size_t count = MIN(json_array_size(array), UINT8_MAX);
	struct prototype *prototype;

	if (!result)
		return NULL;
	prototype = recording_allocate(parser->recording,
				       sizeof(*prototype) + count * sizeof(struct parameter));
	prototype->result = parse_parameter(parser, result);
	prototype->nr_parameters = count;
	for (size_t i = 0; i < count; i++)
		prototype->parameters[i] = parse_parameter(parser, json_array_get(array, i));
	return prototype;
}

static void parse_values(struct metadata_parser *parser, const json_t *object,
			 struct recorded_function *function)
{
	const json_t *array = json_object_get(object, "values");
	size_t count = MIN(json_array_size(array), XTRACE_MAX_VALUES);
	struct parameter *values = recording_allocate(parser->recording, count * sizeof(*values));

	for (size_t i = 0; i < count; i++)
		values[i] = parse_parameter(parser, json_array_get(array, i));
	function->values = values;
	function->nr_values = count;
	function->nr_words = number_of(object, "words");
}

static bool parse_tracepoint(struct metadata_parser *parser, const json_t *object)
{
	struct recorded_function tracepoint = { number_of(object, "id"), text_of(object, "name") };

	tracepoint.prototype = parse_prototype(parser, object);
	if (!tracepoint.name || !tracepoint.prototype || tracepoint.id >= XTRACE_MAX_TRACEPOINTS)
		return false;
	parse_values(parser, object, &tracepoint);
	recording_add_tracepoint(parser->recording, &tracepoint);
	return true;
}

static bool parse_caller(struct metadata_parser *parser, const json_t *object)
{
	if (text_of(object, "name"))
		recording_add_caller(parser->recording, number_of(object, "address"),
				     text_of(object, "name"), text_of(object, "module"));
	return text_of(object, "name");
}

static bool parse_interrupt(struct metadata_parser *parser, const json_t *object)
{
	if (text_of(object, "name"))
		recording_name_interrupt(parser->recording, number_of(object, "code"),
					 text_of(object, "name"));
	return text_of(object, "name");
}

static bool parse_function(struct metadata_parser *parser, const json_t *object)
{
	const json_t *array = json_object_get(object, "aliases");
	const char *aliases[UINT8_MAX];
	struct recorded_function function = {
		.id = number_of(object, "id"),
		.name = text_of(object, "name"),
		.module = text_of(object, "module"),
		.aliases = aliases,
		.nr_aliases = MIN(json_array_size(array), ARRAY_SIZE(aliases)),
		.offset = number_of(object, "offset"),
		.flags = number_of(object, "flags"),
		.file = text_of(object, "file"),
		.line = number_of(object, "line"),
		.build_id = text_of(object, "build_id"),
	};

	if (!function.name || function.id >= XTRACE_MAX_FUNCTIONS)
		return false;
	for (size_t i = 0; i < function.nr_aliases; i++)
		aliases[i] = json_string_value(json_array_get(array, i)) ?: "";
	function.prototype = parse_prototype(parser, object);
	parse_values(parser, object, &function);
	recording_add_function(parser->recording, &function);
	return true;
}

static bool parse_line(struct metadata_parser *parser, const char *text, size_t length)
{
	static const struct {
		const char *key;
		bool (*parse)(struct metadata_parser *parser, const json_t *object);
	} kinds[] = {
		{ "function", parse_function },	  { "type", parse_type },
		{ "caller", parse_caller },	  { "tracepoint", parse_tracepoint },
		{ "recording", parse_recording }, { "end", parse_end },
		{ "interrupt", parse_interrupt },
	};
	json_t *line = json_loadb(text, length, 0, NULL);
	bool sound = json_is_object(line);

	for (size_t i = 0; sound && i < ARRAY_SIZE(kinds); i++) {
		const json_t *object = json_object_get(line, kinds[i].key);

		if (object)
			sound = json_is_object(object) && kinds[i].parse(parser, object);
	}
	json_decref(line);
	return sound;
}

bool metadata_parse(struct metadata_parser *parser, const char *lines, size_t size)
{
	const char *end = lines + size, *newline;
	bool sound = true;

	for (; (newline = memchr(lines, '\n', end - lines)); lines = newline + 1)
		sound &= parse_line(parser, lines, newline - lines);
	return sound && lines == end;
}

void metadata_parser_free(struct metadata_parser *parser)
{
	free(parser->types);
}
