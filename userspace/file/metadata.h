/* SPDX-License-Identifier: GPL-2.0 */
/* A struct recording as lines of JSON, and back. */
#ifndef XTRACE_FILE_METADATA_H
#define XTRACE_FILE_METADATA_H

#include <stdio.h>

#include "file/recording.h"

/* As the file spells each enum type_kind. */
#define NR_TYPE_KINDS (TYPE_STRUCT + 1)
extern const char *const type_kind_names[NR_TYPE_KINDS];

struct type_index;

/* With @ended, also how the recording ended. */
void metadata_print_recording(FILE *out, const struct recording *recording, bool ended);
/*
 * Prints the types that it needs first, unless @printed, which starts as NULL, has them. @key is
 * "function" or "tracepoint".
 */
void metadata_print_function(FILE *out, const char *key, const struct recorded_function *function,
			     struct type_index **printed);
void metadata_print_caller(FILE *out, const struct caller *caller);
void metadata_print_interrupt(FILE *out, const struct interrupt_name *named);
void type_index_free(struct type_index *printed);

/* Set @recording, and zero the rest. */
struct metadata_parser {
	struct recording *recording;
	bool begun; /* the recording's info is known */
	bool ended;
	struct parsed_type *types;
	uint32_t nr_types;
};

/* Returns false if some line is malformed; the others still count. */
bool metadata_parse(struct metadata_parser *parser, const char *lines, size_t size);
void metadata_parser_free(struct metadata_parser *parser);

#endif
