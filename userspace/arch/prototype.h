/* SPDX-License-Identifier: GPL-2.0 */
/* A function's parameters and result: their types, and which logged words hold them. */
#ifndef XTRACE_ARCH_PROTOTYPE_H
#define XTRACE_ARCH_PROTOTYPE_H

#include <stdbool.h>
#include <stdint.h>

enum type_kind {
	TYPE_OPAQUE, /* has a name and a size, but cannot be shown */
	TYPE_VOID,
	TYPE_SIGNED,
	TYPE_UNSIGNED,
	TYPE_BOOL,
	TYPE_SIGNED_ENUM,
	TYPE_UNSIGNED_ENUM,
	TYPE_POINTER,
	TYPE_STRING, /* a pointer, for whose word a STRING record is asked */
	TYPE_STRUCT, /* or a union; or an array, whose members have no names */
};

struct type_member {
	const char *name;
	int64_t value;		       /* of an enumerator */
	const struct value_type *type; /* this and the rest: of a struct's member */
	uint32_t bit_offset;
	uint32_t bit_size; /* of a bit field, else 0 */
};

struct value_type {
	const char *name; /* as C spells it: "const char *", "umode_t" */
	enum type_kind kind;
	uint32_t size; /* in bytes; what its words hold beyond that is noise */
	uint32_t nr_members;
	const struct type_member *members;
};

#define WORD_NOT_CAPTURED (-1)

struct parameter {
	const char *name;
	const struct value_type *type;
	int word; /* of ARGS or RESULT: the first of those that hold it, little-endian */

	/*
	 * What explains it, or NULL. Each of these takes the next words of the VALUES record:
	 * %s a string, %u a number, %D a dev_t, and %A a family, an IPv4 address, the two halves
	 * of an IPv6 one, and a port.
	 */
	const char *text;
	int text_word;

	/* Only while recording. */
	uint8_t length;	   /* of a string: as in struct xtrace_capture */
	bool by_reference; /* its word points to it */
	uint32_t type_id;  /* among its prototype's types */
};

struct prototype {
	struct btf_types *types; /* only while recording */
	struct parameter result;
	uint32_t nr_parameters;
	struct parameter parameters[];
};

#endif
