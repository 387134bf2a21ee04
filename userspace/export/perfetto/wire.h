/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Appends a protocol buffer's fields to memory. protobuf-c wants each message as a struct, and
 * walks its description twice to pack it, which is too slow for two messages a call.
 */
#ifndef XTRACE_EXPORT_PERFETTO_WIRE_H
#define XTRACE_EXPORT_PERFETTO_WIRE_H

#include <stddef.h>
#include <stdint.h>

#define WIRE_MOST_VARINT 10 /* bytes */

enum wire_type {
	WIRE_VARINT = 0,
	WIRE_FIXED64 = 1,
	WIRE_SIZED = 2,
};

/* All zero is empty. The owner frees @data. */
struct wire {
	uint8_t *data;
	size_t length, capacity;
};

void wire_grow(struct wire *wire, size_t room);
void wire_widen(struct wire *wire, size_t start);

static inline uint8_t *wire_varint(uint8_t *out, uint64_t number)
{
	for (; number > 0x7f; number >>= 7)
		*out++ = number | 0x80;
	*out = number;
	return out + 1;
}

/* Writes a field's key. Returns where its value goes, which has room for a varint. */
static inline uint8_t *wire_key(struct wire *wire, unsigned int field, enum wire_type type)
{
	if (wire->capacity - wire->length < 2 * WIRE_MOST_VARINT)
		wire_grow(wire, 2 * WIRE_MOST_VARINT);
	return wire_varint(wire->data + wire->length, field << 3 | type);
}

/* For all of int32, int64, uint32, uint64, bool and enum. */
static inline void wire_number(struct wire *wire, unsigned int field, uint64_t number)
{
	const uint8_t *end = wire_varint(wire_key(wire, field, WIRE_VARINT), number);

	wire->length = end - wire->data;
}

/* Begins a nested message, and returns what wire_close() needs to end it. */
static inline size_t wire_open(struct wire *wire, unsigned int field)
{
	const uint8_t *size = wire_key(wire, field, WIRE_SIZED);

	return wire->length = size + 1 - wire->data;
}

static inline void wire_close(struct wire *wire, size_t start)
{
	if (wire->length - start > 0x7f)
		wire_widen(wire, start);
	else
		wire->data[start - 1] = wire->length - start;
}

/* An element of a packed field, which wire_open() has begun. */
void wire_element(struct wire *wire, uint64_t number);
void wire_fixed64(struct wire *wire, unsigned int field, uint64_t number);
void wire_bytes(struct wire *wire, unsigned int field, const void *bytes, size_t size);
/* As text_printable() makes it: a string must be UTF-8. */
void wire_text(struct wire *wire, unsigned int field, const char *text);

#endif
