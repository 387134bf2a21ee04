/* SPDX-License-Identifier: GPL-2.0 */
/* The arguments and values of a call or a tracepoint, in the order in which they are shown. */
#ifndef XTRACE_VIEW_FIELDS_H
#define XTRACE_VIEW_FIELDS_H

#include "calls/call.h"

struct fields {
	const struct recorded_function *function;
	const struct capture *arguments; /* NULL for a tracepoint, which has them among the rest */
	const struct capture *planned;
	unsigned int nr_arguments, nr_values;
};

static inline struct fields fields_of_call(const struct recording *recording,
					   const struct call *call)
{
	return (struct fields){ call->function, call->arguments, call->planned,
				value_nr_arguments(recording, call->function, call->arguments),
				call->function->nr_values };
}

static inline struct fields fields_of_tracepoint(const struct mark *mark)
{
	return (struct fields){ mark->function, NULL, mark->planned,
				mark->function->prototype->nr_parameters };
}

/* The values come after the arguments. */
struct value field_value(const struct fields *fields, unsigned int index);
/* As value_text(). */
char *field_text(const struct fields *fields, unsigned int index);
/* As between a call's brackets: fd=3, file=0xffff8881 "/etc/passwd"; ino=12 */
void fields_print(FILE *out, const struct fields *fields, unsigned int from, unsigned int to);

#endif
