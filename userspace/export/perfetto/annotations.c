// SPDX-License-Identifier: GPL-2.0
#include "export/perfetto/annotations.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

#define PLACE_SIZE 16

static size_t open_annotation(struct packets *packets, unsigned int field, const char *name)
{
	size_t annotation = wire_open(&packets->wire, field);

	wire_number(&packets->wire, ANNOTATION_NAME_IID,
		    packet_intern(packets, INTERNED_ANNOTATION_NAMES, name));
	return annotation;
}

void annotate_number(struct packets *packets, const char *name, uint64_t number)
{
	size_t annotation = open_annotation(packets, EVENT_ANNOTATIONS, name);

	wire_number(&packets->wire, ANNOTATION_UINT, number);
	wire_close(&packets->wire, annotation);
}

static void write_string(struct wire *wire, const char *bytes, size_t size)
{
	char *text = xmalloc(4 * size + 1), *end = text;

	for (size_t i = 0; i < size; i++)
		end = bytes[i] ? mempcpy(end, bytes + i, 1) : stpcpy(end, "\\x00");
	*end = '\0';
	wire_text(wire, ANNOTATION_STRING, text);
	free(text);
}

void annotate_bytes(struct packets *packets, const char *name, const char *bytes, size_t size)
{
	size_t annotation = open_annotation(packets, EVENT_ANNOTATIONS, name);

	write_string(&packets->wire, bytes, size);
	wire_close(&packets->wire, annotation);
}

void annotate_text(struct packets *packets, const char *name, const char *text)
{
	size_t annotation = open_annotation(packets, EVENT_ANNOTATIONS, name);

	wire_text(&packets->wire, ANNOTATION_STRING, text);
	wire_close(&packets->wire, annotation);
}

/* Such a name has a space in it, so that no parameter can share it. */
static void annotate_aside(struct packets *packets, const char *name, const char *suffix,
			   const char *text)
{
	char *key = xasprintf("%s %s", name, suffix);

	annotate_text(packets, key, text);
	free(key);
}

static void write_scalar(struct wire *wire, const struct value *value, enum type_kind kind)
{
	char text[sizeof("0x") + 2 * sizeof(value->bits)];

	/* In a browser, Perfetto keeps only 32 bits of what it is told is a pointer. */
	if (kind == TYPE_POINTER || kind == TYPE_STRING)
		wire_bytes(wire, ANNOTATION_STRING, text, sprintf(text, "0x%" PRIx64, value->bits));
	else if (kind == TYPE_BOOL)
		wire_number(wire, ANNOTATION_BOOL, !!value->bits);
	else
		wire_number(wire, value_is_signed(value) ? ANNOTATION_INT : ANNOTATION_UINT,
			    value->bits);
}

/* What has no name is called by its place: "#0". */
static const char *name_of(const struct value *value, unsigned int index, char place[PLACE_SIZE])
{
	if (value->name && *value->name)
		return value->name;
	snprintf(place, PLACE_SIZE, "#%u", index);
	return place;
}

static void write_value(struct packets *packets, unsigned int field, const char *name,
			const struct value *value)
{
	enum type_kind kind = value->type ? value->type->kind : TYPE_UNSIGNED;
	size_t annotation;

	/* A string's address, in the place of its text, would pass for the text. */
	if (!value->captured ||
	    (kind == TYPE_STRING && !value->string && value->bits && !value_errno(value)))
		return;
	annotation = open_annotation(packets, field, name);
	if (kind == TYPE_STRUCT) {
		for (uint32_t i = 0; i < value->type->nr_members; i++) {
			struct value member = value_field(value, i);
			char place[PLACE_SIZE];

			write_value(packets, ANNOTATION_DICT_ENTRIES, name_of(&member, i, place),
				    &member);
		}
	} else if (value->string) {
		write_string(&packets->wire, value->string, value->length);
	} else {
		write_scalar(&packets->wire, value, kind);
	}
	wire_close(&packets->wire, annotation);
}

void annotate_value(struct packets *packets, const char *name, const struct value *value)
{
	const char *symbol = value_symbol(value);

	write_value(packets, EVENT_ANNOTATIONS, name, value);
	if (symbol)
		annotate_aside(packets, name, "name", symbol);
}

void annotate_fields(struct packets *packets, struct fields fields)
{
	for (unsigned int i = 0; i < fields.nr_arguments + fields.nr_values; i++) {
		struct value value = field_value(&fields, i);
		char *text = field_text(&fields, i), place[PLACE_SIZE];
		const char *name = name_of(&value, i, place);

		annotate_value(packets, name, &value);
		if (text)
			annotate_aside(packets, name, "text", text);
		free(text);
	}
}
