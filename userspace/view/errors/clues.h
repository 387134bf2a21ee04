/* SPDX-License-Identifier: GPL-2.0 */
/* What a call's name, arguments and result say about errors. */
#ifndef XTRACE_VIEW_ERRORS_CLUES_H
#define XTRACE_VIEW_ERRORS_CLUES_H

#include "calls/call.h"

enum role {
	ROLE_UNKNOWN, /* it has not been looked up yet */
	ROLE_NONE,
	ROLE_SYSTEM_CALL,
	ROLE_MESSAGE, /* takes the text of a refusal */
	ROLE_WRITE,   /* takes a file descriptor */
	ROLE_EXIT,    /* takes the task's status */
};

/* The functions of the last three roles take that as their first argument. */
enum role function_role(const struct recorded_function *function);
struct value first_argument(const struct recording *recording, const struct call *call);

/* Whether no caller in the kernel can get its result. */
bool call_is_outermost(const struct call *call);

enum given {
	GIVEN_NOT,
	GIVEN_AS_NUMBER,
	GIVEN_AS_ERROR, /* the parameter is named like one */
};

/* Whether an argument is that errno, negated. */
enum given call_was_given(const struct recording *recording, const struct call *call, int number);

/* The path or name that it was given, if there is just one. Else it leaves @name alone. */
bool call_name(const struct recording *recording, const struct call *call,
	       char name[XTRACE_STRING_MAX + 1]);

#endif
