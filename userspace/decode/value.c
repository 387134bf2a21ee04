// SPDX-License-Identifier: GPL-2.0
#include "decode/value.h"

#include <string.h>

#include "base/memory.h"
#include "file/builder.h"

#define VALUE_BITS 64
#define MASK_BITS 32 /* so many words at most can be marked as read */

static unsigned int word_bits(const struct capture *capture)
{
	return 8 * capture->word_size;
}

static unsigned int nr_words(const struct capture *capture)
{
	const struct xtrace_record *record = capture->records;
	unsigned int room = payload_slots(record) * (XTRACE_SLOT_SIZE / sizeof(uint64_t));

	return MIN(MIN(record_detail(record), room), MASK_BITS);
}

static bool has_bits(const struct capture *capture, uint64_t offset, uint64_t count)
{
	unsigned int size = word_bits(capture);

	for (uint64_t word = offset / size; word * size < offset + count; word++)
		if (word >= nr_words(capture) || !(capture->records[0].value >> word & 1))
			return false;
	return true;
}

/* The words are little-endian, and a value may lie across several. */
static uint64_t read_bits(const struct capture *capture, uint64_t offset, unsigned int count,
			  bool is_signed)
{
	const unsigned char *words = (const void *)(capture->records + 1);
	unsigned int size = word_bits(capture), spare = VALUE_BITS - count;
	uint64_t bits = 0, word;

	for (unsigned int done = 0; done < count; done += size - (offset + done) % size) {
		word = 0;
		memcpy(&word, words + (offset + done) / size * sizeof(word), capture->word_size);
		bits |= word >> (offset + done) % size << done;
	}
	bits <<= spare;
	return is_signed ? (uint64_t)((int64_t)bits >> spare) : bits >> spare;
}

static void find_string(struct value *value)
{
	const struct xtrace_record *record = value->capture->records;
	const struct xtrace_record *end = record + value->capture->nr_slots;

	while ((record += 1 + payload_slots(record)) < end) {
		if (record_kind(record) != XTRACE_KIND_STRING ||
		    (record_detail(record) & ~XTRACE_STRING_CUT) * word_bits(value->capture) !=
			    value->bit_offset)
			continue;
		value->string = (const char *)(record + 1);
		value->length =
			strnlen(value->string,
				MIN(record->value, payload_slots(record) * XTRACE_SLOT_SIZE));
		value->cut = record_detail(record) & XTRACE_STRING_CUT;
	}
}

bool value_is_signed(const struct value *value)
{
	return value->type &&
	       (value->type->kind == TYPE_SIGNED || value->type->kind == TYPE_SIGNED_ENUM);
}

/* @bit_size is 0 but for a bit field. */
static void load(struct value *value, uint64_t bit_size)
{
	enum type_kind kind = value->type ? value->type->kind : TYPE_UNSIGNED;

	if (!bit_size)
		bit_size = value->type ? value->type->size * 8ULL : word_bits(value->capture);
	if (kind == TYPE_STRUCT) {
		/* Its fields each say whether they were captured. */
		value->captured = !bit_size || has_bits(value->capture, value->bit_offset, 1);
		return;
	}
	value->captured = kind != TYPE_OPAQUE && kind != TYPE_VOID && bit_size &&
			  bit_size <= VALUE_BITS &&
			  has_bits(value->capture, value->bit_offset, bit_size);
	if (value->captured)
		value->bits = read_bits(value->capture, value->bit_offset, bit_size,
					value_is_signed(value));
	if (value->captured && kind == TYPE_STRING)
		find_string(value);
}

static struct value from_parameter(const struct parameter *parameter, const struct capture *capture)
{
	struct value value = { .name = parameter->name,
			       .type = parameter->type,
			       .capture = capture };

	if (parameter->word != WORD_NOT_CAPTURED) {
		value.bit_offset = (uint64_t)parameter->word * word_bits(capture);
		load(&value, 0);
	}
	return value;
}

struct value value_planned(const struct recorded_function *function, const struct capture *planned,
			   const struct parameter *parameter)
{
	if (!planned || record_kind(planned->records) != XTRACE_KIND_VALUES ||
	    record_detail(planned->records) != function->nr_words)
		return (struct value){ .name = parameter->name, .type = parameter->type };
	return from_parameter(parameter, planned);
}

const uint64_t *value_callers(const struct capture *planned, size_t *count)
{
	const struct xtrace_record *record = planned ? planned->records : NULL;

	*count = 0;
	for (; record && record < planned->records + planned->nr_slots;
	     record += 1 + payload_slots(record)) {
		size_t all = MIN(record->value, 2 * payload_slots(record));
		size_t own = MIN(record_detail(record), all);

		if (record_kind(record) != XTRACE_KIND_STACK)
			continue;
		*count = MIN(all - own, XTRACE_MAX_CALLERS);
		return (const uint64_t *)(record + 1) + own;
	}
	return NULL;
}

struct value value_field(const struct value *whole, unsigned int index)
{
	const struct type_member *member = &whole->type->members[index];
	struct value value = {
		.name = member->name,
		.type = member->type,
		.capture = whole->capture,
		.bit_offset = whole->bit_offset + member->bit_offset,
	};

	load(&value, member->bit_size);
	return value;
}

unsigned int value_nr_arguments(const struct recording *recording,
				const struct recorded_function *function,
				const struct capture *capture)
{
	unsigned int count;

	if (!capture)
		return 0;
	count = function->prototype ? function->prototype->nr_parameters : nr_words(capture);
	return MIN(count, recording->info.max_arguments ?: count);
}

struct value value_argument(const struct recorded_function *function, const struct capture *capture,
			    unsigned int index)
{
	static char names[MASK_BITS][8];

	if (function->prototype)
		return from_parameter(&function->prototype->parameters[index], capture);
	if (!names[index][0])
		snprintf(names[index], sizeof(names[index]), "arg%u", index % MASK_BITS + 1);
	return from_parameter(&(struct parameter){ .name = names[index], .word = (int)index },
			      capture);
}

bool value_result(const struct recorded_function *function, const struct capture *capture,
		  struct value *value)
{
	static const struct parameter untyped;
	const struct parameter *result = function->prototype ? &function->prototype->result :
							       &untyped;

	if (!capture || (result->type && result->type->kind == TYPE_VOID))
		return false;
	*value = from_parameter(result, capture);
	value->is_result = true;
	return true;
}

int value_errno(const struct value *value)
{
	const struct value_type *type = value->type;
	uint64_t negated = -value->bits;
	bool possible;

	/* An untyped result may be an int, and a 32-bit kernel's pointers and longs are no wider. */
	if (value->bits <= UINT32_MAX && (!type || (value->capture->word_size == sizeof(uint32_t) &&
						    type->size == sizeof(uint32_t))))
		negated = (uint32_t)negated;
	if (!type) {
		possible = value->is_result;
	} else if (type->kind == TYPE_UNSIGNED) {
		/* An address or an errno, as from mmap(); but all ones is more often a limit. */
		possible = value->is_result && negated != 1;
	} else {
		possible = type->kind == TYPE_POINTER || type->kind == TYPE_STRING ||
			   (type->kind == TYPE_SIGNED && value->is_result &&
			    type->size >= sizeof(int));
	}
	if (!value->captured || !possible || negated > MAX_ERRNO || !errno_name((int)negated))
		return 0;
	return (int)negated;
}

const char *value_symbol(const struct value *value)
{
	const struct value_type *type = value->type;
	uint64_t mask;

	if (!value->captured)
		return NULL;
	if (!type || (type->kind != TYPE_SIGNED_ENUM && type->kind != TYPE_UNSIGNED_ENUM))
		return errno_name(value_errno(value));

	/* Older BTF does not say whether an enumerator is signed. */
	mask = type->size < sizeof(mask) ? (1ULL << type->size * 8) - 1 : UINT64_MAX;
	for (uint32_t i = 0; i < type->nr_members; i++)
		if (!(((uint64_t)type->members[i].value ^ value->bits) & mask))
			return type->members[i].name;
	return NULL;
}
