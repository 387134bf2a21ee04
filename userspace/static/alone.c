// SPDX-License-Identifier: GPL-2.0
/*
 * In a static program, glibc would still load shared libraries for these two, and crash
 * with those of another glibc. The linker's --wrap sends their callers here.
 */
#include <pwd.h>
#include <stdio.h>

void *open_no_library(const char *name, int flags) __asm__("__wrap_dlopen");
struct passwd *find_local_user(uid_t uid) __asm__("__wrap_getpwuid");

/* libdw asks for libdebuginfod, and does without. */
void *open_no_library(const char *name, int flags)
{
	(void)name, (void)flags;
	return NULL;
}

struct passwd *find_local_user(uid_t uid)
{
	FILE *file = fopen("/etc/passwd", "re");
	struct passwd *user;

	if (!file)
		return NULL;
	do
		user = fgetpwent(file);
	while (user && user->pw_uid != uid);
	fclose(file);
	return user;
}
