/* SPDX-License-Identifier: GPL-2.0 */
/* Builds and takes apart the tags of <xtrace/record.h>. For the module, BPF and the tool. */
#ifndef XTRACE_COMMON_RECORD_H
#define XTRACE_COMMON_RECORD_H

#include <xtrace/record.h>

#define RECORD_HELPER static inline __attribute__((__always_inline__))

RECORD_HELPER unsigned int record_kind(const struct xtrace_record *record)
{
	return record->tag >> XTRACE_KIND_SHIFT;
}

RECORD_HELPER unsigned int record_detail(const struct xtrace_record *record)
{
	return (record->tag & XTRACE_ID_MASK) >> XTRACE_DETAIL_SHIFT;
}

/* Such a record belongs to the one before it. */
RECORD_HELPER _Bool kind_is_value(unsigned int kind)
{
	return (kind >= XTRACE_KIND_ARGS && kind <= XTRACE_KIND_STRING) ||
	       kind == XTRACE_KIND_VALUES || kind == XTRACE_KIND_STACK;
}

/* The slots of payload that follow the record. */
RECORD_HELPER unsigned int payload_slots(const struct xtrace_record *record)
{
	return record_kind(record) < XTRACE_KIND_SIZED ? 0 : record->tag & XTRACE_SLOTS_MASK;
}

/* Whether the payload has room for that type, or object. */
#define RECORD_HOLDS(record, type) (payload_slots(record) * XTRACE_SLOT_SIZE >= sizeof(type))

/* The tag of a record whose payload takes @size bytes, rounded up to whole slots. */
RECORD_HELPER __u32 sized_tag(__u32 kind, __u32 detail, __u32 size)
{
	return kind << XTRACE_KIND_SHIFT | detail << XTRACE_DETAIL_SHIFT |
	       (size + XTRACE_SLOT_SIZE - 1) / XTRACE_SLOT_SIZE;
}

#endif
