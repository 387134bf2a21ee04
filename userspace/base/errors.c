// SPDX-License-Identifier: GPL-2.0
#include "base/errors.h"

#include <errno.h>
#include <string.h>

#include "base/memory.h"

#define FIRST_INTERNAL 512

/* As numbered in include/linux/errno.h. */
static const char *const internal[] = {
	"ERESTARTSYS",
	"ERESTARTNOINTR",
	"ERESTARTNOHAND",
	"ENOIOCTLCMD",
	"ERESTART_RESTARTBLOCK",
	"EPROBE_DEFER",
	"EOPENSTALE",
	"ENOPARAM",
	NULL,
	"EBADHANDLE",
	"ENOTSYNC",
	"EBADCOOKIE",
	"ENOTSUPP",
	"ETOOSMALL",
	"ESERVERFAULT",
	"EBADTYPE",
	"EJUKEBOX",
	"EIOCBQUEUED",
	"ERECALLCONFLICT",
	"ENOGRACE",
};

struct named_errno {
	const char *name;
	int number;
};

/* Newer than some C libraries; or, from the second on, another name for an old one. */
static const struct named_errno unlisted[] = {
	{ "EFTYPE", 134 },	   { "EWOULDBLOCK", EAGAIN }, { "EDEADLOCK", EDEADLK },
	{ "ENOTSUP", EOPNOTSUPP }, { "EFSBADCRC", EBADMSG },  { "EFSCORRUPTED", EUCLEAN },
};

const char *errno_name(int number)
{
	const char *name = number > 0 ? strerrorname_np(number) : NULL;

	if (number >= FIRST_INTERNAL && number - FIRST_INTERNAL < (int)ARRAY_SIZE(internal))
		return internal[number - FIRST_INTERNAL];
	for (size_t i = 0; !name && i < ARRAY_SIZE(unlisted); i++)
		if (unlisted[i].number == number)
			name = unlisted[i].name;
	return name;
}

int errno_number(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(unlisted); i++)
		if (!strcasecmp(name, unlisted[i].name))
			return unlisted[i].number;
	for (int number = 1; number <= MAX_ERRNO; number++)
		if (errno_name(number) && !strcasecmp(name, errno_name(number)))
			return number;
	return 0;
}
