// SPDX-License-Identifier: GPL-2.0
#include "view/errors/clues.h"

#include <string.h>

#include "base/memory.h"

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* SYSCALL_DEFINE() makes __ARCH_sys_NAME, and inside it __se_sys_NAME and __do_sys_NAME. */
static bool is_system_call(const char *name)
{
	if (!starts_with(name, "__") || starts_with(name, "__se_") || starts_with(name, "__do_"))
		return false;
	name = strchr(name + 2, '_');
	return name && name[-1] != '_' &&
	       (starts_with(name, "_sys_") || starts_with(name, "_compat_sys_"));
}

enum role function_role(const struct recorded_function *function)
{
	const struct prototype *prototype = function->prototype;
	const char *name = function->name, *first = "";

	if (prototype && prototype->nr_parameters && prototype->parameters[0].name)
		first = prototype->parameters[0].name;
	if (!strcmp(name, "do_trace_netlink_extack"))
		return ROLE_MESSAGE;
	if (!strcmp(name, "do_exit") || !strcmp(name, "do_group_exit"))
		return ROLE_EXIT;
	if (strstr(name, "write") && !strcmp(first, "fd"))
		return ROLE_WRITE;
	return is_system_call(name) ? ROLE_SYSTEM_CALL : ROLE_NONE;
}

struct value first_argument(const struct recording *recording, const struct call *call)
{
	if (!value_nr_arguments(recording, call->function, call->arguments))
		return (struct value){};
	return value_argument(call->function, call->arguments, 0);
}

/* A handler's calls return nothing to the call that they interrupted. */
bool call_is_outermost(const struct call *call)
{
	return !call->parent || call->parent->function->of_program ||
	       (call->in_interrupt && !call->parent->in_interrupt);
}

static bool is_named_like_an_error(const char *name)
{
	static const char *const names[] = { "ret", "retval", "rc", "res", "result", "status" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(name, names[i]))
			return true;
	return starts_with(name, "err") || strstr(name, "_err");
}

enum given call_was_given(const struct recording *recording, const struct call *call, int number)
{
	unsigned int count = value_nr_arguments(recording, call->function, call->arguments);
	enum given given = GIVEN_NOT;

	/* An untyped register may hold anything that the caller left in it. */
	for (unsigned int i = 0; call->function->prototype && i < count; i++) {
		struct value value = value_argument(call->function, call->arguments, i);

		if (!value.captured ||
		    (value.bits != -(uint64_t)number && value_errno(&value) != number))
			continue;
		if (value.name && is_named_like_an_error(value.name))
			return GIVEN_AS_ERROR;
		given = GIVEN_AS_NUMBER;
	}
	return given;
}

/* For the caller to free; NULL if that argument is no name. */
static char *argument_name(const struct call *call, unsigned int index)
{
	struct value value = value_argument(call->function, call->arguments, index);

	if (value.string)
		return xstrndup(value.string, value.length);
	if (value.type && value.type->name && strstr(value.type->name, "struct filename"))
		return value_text(call->function, call->planned, index);
	return NULL;
}

bool call_name(const struct recording *recording, const struct call *call,
	       char name[XTRACE_STRING_MAX + 1])
{
	unsigned int count = value_nr_arguments(recording, call->function, call->arguments);
	unsigned int nr_names = 0;
	char *found = NULL;

	for (unsigned int i = 0; i < count; i++) {
		char *text = argument_name(call, i);

		if (!text)
			continue;
		free(found);
		found = text;
		nr_names++;
	}
	if (nr_names == 1)
		snprintf(name, XTRACE_STRING_MAX + 1, "%s", found);
	free(found);
	return nr_names == 1;
}
