// SPDX-License-Identifier: GPL-2.0
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "query/syntax.h"

void fail(struct failure *failure, const char *at, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(failure->message, sizeof(failure->message), format, arguments);
	va_end(arguments);
	failure->at = at;
	longjmp(failure->escape, 1);
}

void failure_die(const struct failure *failure)
{
	const struct clause *clause = failure->clause;
	char *before = text_printable(xstrndup(clause->text, failure->at - clause->text));

	die("%s: %s\n  %s\n  %*s^", clause->option, failure->message, text_printable(clause->text),
	    text_width(before), "");
}
