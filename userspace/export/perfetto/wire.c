// SPDX-License-Identifier: GPL-2.0
#include "export/perfetto/wire.h"

#include <endian.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

void wire_grow(struct wire *wire, size_t room)
{
	if (wire->capacity - wire->length >= room)
		return;
	wire->capacity = 2 * (wire->length + room);
	wire->data = xreallocarray(wire->data, wire->capacity, 1);
}

/* wire_open() leaves one byte for the size, so a longer message must make way. */
void wire_widen(struct wire *wire, size_t start)
{
	size_t size = wire->length - start, more;
	uint8_t varint[WIRE_MOST_VARINT];

	more = wire_varint(varint, size) - varint - 1;
	wire_grow(wire, more);
	memmove(wire->data + start + more, wire->data + start, size);
	memcpy(wire->data + start - 1, varint, more + 1);
	wire->length += more;
}

void wire_element(struct wire *wire, uint64_t number)
{
	wire_grow(wire, WIRE_MOST_VARINT);
	wire->length = wire_varint(wire->data + wire->length, number) - wire->data;
}

void wire_fixed64(struct wire *wire, unsigned int field, uint64_t number)
{
	uint64_t bytes = htole64(number);
	const uint8_t *end = mempcpy(wire_key(wire, field, WIRE_FIXED64), &bytes, sizeof(bytes));

	wire->length = end - wire->data;
}

void wire_bytes(struct wire *wire, unsigned int field, const void *bytes, size_t size)
{
	const uint8_t *end;

	wire_grow(wire, 2 * WIRE_MOST_VARINT + size);
	end = mempcpy(wire_varint(wire_key(wire, field, WIRE_SIZED), size), bytes, size);
	wire->length = end - wire->data;
}

void wire_text(struct wire *wire, unsigned int field, const char *text)
{
	char *printable = text_printable(text);

	wire_bytes(wire, field, printable, strlen(printable));
	free(printable);
}
