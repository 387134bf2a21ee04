// SPDX-License-Identifier: GPL-2.0
#include "view/fields.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"

struct value field_value(const struct fields *fields, unsigned int index)
{
	const struct recorded_function *function = fields->function;

	if (index >= fields->nr_arguments)
		return value_planned(function, fields->planned,
				     &function->values[index - fields->nr_arguments]);
	if (fields->arguments)
		return value_argument(function, fields->arguments, index);
	return value_planned(function, fields->planned, &function->prototype->parameters[index]);
}

char *field_text(const struct fields *fields, unsigned int index)
{
	return index < fields->nr_arguments ? value_text(fields->function, fields->planned, index) :
					      NULL;
}

void fields_print(FILE *out, const struct fields *fields, unsigned int from, unsigned int to)
{
	for (unsigned int i = from; i < to; i++) {
		struct value value = field_value(fields, i);
		char *text = field_text(fields, i);

		if (i > from)
			fputs(i == fields->nr_arguments ? "; " : ", ", out);
		if (value.name && *value.name) {
			text_print(out, value.name);
			putc('=', out);
		}
		value_print(out, &value);
		if (text) {
			putc(' ', out);
			bytes_print(out, text, strlen(text), false);
		}
		free(text);
	}
}
